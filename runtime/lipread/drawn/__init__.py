"""A talking face drawn in code, for the demo, the benchmark and tests. It is no accuracy claim.

    speaker = Speaker(seed=1)                     # looks and place follow from the seed
    take = speaker.say("one", "good morning", take=0, rest_s=1.0)
    take.spans                                    # (Span("one", 1.0, 1.52), Span(...))
    take.frames(fps=30, size_wh=(640, 480))       # timestamped frames, drawn as they are asked for
    take.frames(mouth=True, size_wh=(140, 70))    # the mouth alone
    take.write(Path("take.mp4"))                  # the same options

    lying = Speaker(seed=2, centre=0.3 + 0.5j, size=0.2, tilt_deg=70, sway=0)
    silent = lying.say(rest_s=3)                  # no word: three seconds of rest
    take.frames(others=[silent])                  # two people in one frame

The same arguments always give the same frames. Another `take` varies pace, shapes and pose.
"""

from lipread.drawn.speaker import Speaker, Take
from lipread.drawn.speech import DIGITS, Span

__all__ = ["DIGITS", "Span", "Speaker", "Take"]
