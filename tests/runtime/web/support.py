"""A served reader behind a test client, fed with drawn mouths."""

import functools

from lipread.conversation.settings import ListenSettings
from lipread.drawn import Speaker
from lipread.web.app import create_app
from lipread.web.guard import Guard
from lipread.web.served import ServedReader
from tests.runtime.conversation.person import Person
from tests.runtime.profiles.takes import said

TOKEN = "a-token-for-these-tests"
WORDS = ("one", "seven")
SAID = Speaker(1, size=0.42).say(*WORDS * 2, rest_s=0.9)


class Served:
    def __init__(self, host="127.0.0.1", **settings):
        self.reader, self.guard = ServedReader(ListenSettings(**settings)), Guard(host, TOKEN)
        self.app = create_app(self.reader, self.guard)
        self.client = self.new_client()
        self.person = Person(self.reader.conversation)

    def new_client(self):
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {TOKEN}"
        return client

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

    def say(self, word, take=0):
        utterance = said(word, take)
        self.person.say(self.reader.words.catch_up().read(utterance), utterance=utterance)

    def play(self, takes=(0, 1)):
        """Say the words in turn, and return what was read of them, oldest first."""
        before = len(self.reader.view.readings)
        for take in takes:
            for word in WORDS:
                self.say(word, take)
        self.reader.words.catch_up()
        return self.get("state")["readings"][::-1][before:]

    def teach(self, *words, takes=2):
        """In the order given, as for a recording."""
        self.reader.view.live, self.person.page = False, "phone"
        self.post("lesson", words=words, takes=takes, ignore=0, page="phone", replace=False)

    def steer(self, action, status=204):
        turn = self.get("state")["lesson"]["turn"]
        self.post(f"lesson/{action}", status, turn=turn, page="phone")
        self.reader.words.catch_up()

    def learn(self, *words, takes=3):
        """Without a lesson."""
        for take in range(takes):
            for word in words:
                self.reader.words.keep(word, said(word, take))
        self.reader.words.catch_up()

    def takes(self):
        return {word["word"]: word["takes"] for word in self.get("words")["words"]}


@functools.cache
def said_video(folder, mouth):
    size_wh = None if mouth else (480, 360)
    return SAID.write(folder / f"said-{mouth}.mp4", size_wh=size_wh, mouth=mouth)
