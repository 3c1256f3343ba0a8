"""A station behind a test client, fed with drawn mouths."""

import functools

from lipread.conversation.settings import ListenSettings
from lipread.drawn import Speaker
from lipread.web.app import create_app
from lipread.web.guard import Guard
from lipread.web.station import Station

WORDS = ("one", "seven")
SAID = Speaker(1, size=0.42).say(*WORDS * 2, rest_s=0.9)


class Served:
    def __init__(self, host="127.0.0.1", token=None, **settings):
        self.station, self.guard = Station(ListenSettings(**settings)), Guard(host, token)
        self.app = create_app(self.station, self.guard)
        self.client = self.app.test_client()

    def get(self, path):
        response = self.client.get(f"/api/{path}")
        assert response.status_code == 200, response.text
        return response.json

    def post(self, path, status=204, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert response.status_code == status, response.text
        return response.get_json(silent=True)

    def upload(self, path, **parameters):
        return self.client.post("/api/read", data=path.read_bytes(), query_string=parameters)

    def play(self):
        """The whole source, and then what was read of it, oldest first."""
        before = len(self.station.scene.heard)
        self.station.loop().run()
        readings = self.get("state")["readings"][::-1]
        self.station.scene.ended = False  # As with a camera, more may follow.
        return readings[before:]

    def teach(self, *words, takes=2):
        self.post("lesson", words=words, takes=takes, ignore=0)

    def takes(self):
        return {word["word"]: word["takes"] for word in self.get("words")["words"]}


@functools.cache
def said_video(folder, mouth):
    size_wh = None if mouth else (480, 360)
    return SAID.write(folder / f"said-{mouth}.mp4", size_wh=size_wh, mouth=mouth)
