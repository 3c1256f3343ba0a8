import numpy as np

from lipread.drawn import Speaker
from lipread.face.close_up import locate, step_between, usual_window
from lipread.face.mtcnn import Mtcnn
from lipread_train.training.close_up import close_up, examples_of, fit_stages


def test_fitted_steps_find_the_size_of_a_mouth_that_they_never_saw():
    random = np.random.default_rng(0)
    takes = [Speaker(seed, size=0.5).say("one", rest_s=0.2) for seed in range(5)]
    examples = list(examples_of([list(take.frames(10, (200, 160))) for take in takes], Mtcnn()))
    cuts = [close_up(example, random) for example in examples for _ in range(15)]
    stages = fit_stages(cuts[:-60], random)
    before = [abs(step_between(usual_window(picture), true)[2]) for picture, true in cuts[-45:]]
    after = [abs(step_between(locate(picture, stages), true)[2]) for picture, true in cuts[-45:]]
    assert np.median(after) < np.median(before) / 2
