import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import requests

import goldleaf as gl
from goldleaf import database
from goldleaf.study.store import open_store

FILE = Path("study/study.sqlite")


def journal():
    with closing(sqlite3.connect(FILE)) as db:
        return db.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.fixture
def network(monkeypatch, tmp_path):
    mounts = [
        SimpleNamespace(mountpoint=str(at), fstype=kind, opts="rw") for at, kind in (("/", "ext4"), (tmp_path, "nfs4"))
    ]

    def move(there):
        monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts[: 1 + there])
        database._mounts.cache_clear()

    yield move
    database._mounts.cache_clear()


def test_a_study_on_a_network_has_no_write_ahead_log(study, server, network):
    network(True)
    study.label("openai/fake", base_url=server.url, progress=False)
    assert journal() == "delete" and study.table()["llm_status"].eq("ok").all()
    network(False)
    study.status()
    assert journal() == "wal"


def test_a_second_machine_waits_for_the_first_unless_it_died(study, network, monkeypatch):
    network(True)
    with open_store(study.folder):
        study.status()
        here = socket.gethostname()
        monkeypatch.setattr(socket, "gethostname", lambda: "node2")
        with pytest.raises(gl.GoldleafError, match=f"in use on {here}"):
            study.status()
        (mark,) = Path("study/.in-use").iterdir()
        os.utime(mark, (time.time() - 100,) * 2)
        assert "120 rows" in study.status().text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
@pytest.mark.parametrize(
    "step",
    ["add study more.csv", "export study old.csv", "export study old.xlsx", "init other more.csv --template topic"],
)
def test_a_full_disk_gives_a_message_and_destroys_nothing(reviewed, step):
    reviewed.add(pd.DataFrame({"id": ["long"], "text": [" ".join(map(str, range(5000)))]}))
    reviewed.export("old.csv"), reviewed.export("old.xlsx")
    reviewed.add(pd.DataFrame({"id": range(1000, 1100), "text": [os.urandom(2000).hex() for _ in range(100)]}))
    pd.DataFrame({"id": range(2000, 4000), "text": "more " * 100}).to_csv("more.csv", index=False)
    before, files = reviewed.table(), {name: Path(name).read_bytes() for name in ("old.csv", "old.xlsx")}
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2); import goldleaf.__main__"
    ran = subprocess.run([sys.executable, "-B", "-c", limited, *step.split()], capture_output=True, text=True)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (2, 1), ran.stderr
    pd.testing.assert_frame_equal(reviewed.table(), before)
    assert files == {name: Path(name).read_bytes() for name in files} and not list(Path().rglob("*.part*"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "restore it from a copy"),
        (lambda data: data[:8192] + b"\xff" * (len(data) - 8192), "restore it from a copy"),
        (lambda data: b"", "not a goldleaf study"),
        (lambda data: data[:60] + (99).to_bytes(4) + data[64:], "format 99 .* upgrade goldleaf"),
    ],
)
def test_a_damaged_or_newer_study_is_refused_untouched(reviewed, damage, message):
    FILE.write_bytes(damaged := damage(FILE.read_bytes()))
    for step in (reviewed.status, reviewed.audit, lambda: reviewed.sample(50), lambda: reviewed.export("out.csv")):
        with pytest.raises(gl.GoldleafError, match=message):
            step()
    assert FILE.read_bytes() == damaged


def test_damage_within_a_page_never_changes_a_result(reviewed):
    whole, expected, refused = FILE.read_bytes(), reviewed.audit().rows, 0
    for end in range(8192, len(whole), 4096):
        FILE.write_bytes(whole[: end - 512] + bytes(512) + whole[end:])
        try:
            np.testing.assert_equal(reviewed.audit().rows, expected)
        except gl.GoldleafError as error:
            refused += "restore it from a copy" in str(error)
    assert refused > 10


def test_a_copy_of_the_file_alone_has_every_answer_while_the_page_is_open(reviewed):
    reviewed.sample(45)
    with reviewed.review() as page, requests.Session() as browser:
        browser.trust_env = False
        for _ in range(5):
            state = browser.post(f"{page.url}next", json={"reviewer": "ann"}).json()
            answer = {"unit": state["row"]["unit"], "codebook": state["version"], "values": {"sentiment": "neutral"}}
            browser.post(f"{page.url}answer", json={"reviewer": "ann", **answer}).raise_for_status()
        subprocess.run([sys.executable, "-c", COPY], check=True)
    assert gl.Study("copy").table()["sentiment"].count() == 45


# In another process, since closing any handle on the file would release this one's locks.
COPY = "import shutil; shutil.copytree('study', 'copy', ignore=shutil.ignore_patterns('*-wal', '*-shm'))"
AS_A_READER = """
import os, sys, goldleaf as gl, goldleaf.review
steps = [lambda s: s.status().text(), lambda s: s.audit().title, lambda s: s.estimate("sentiment").title]
steps += [lambda s: len(s.table()), lambda s: len(s.queue(everything=True)), lambda s: len(s.answers())]
expected = [step(gl.Study("study")) for step in steps]  # which loads every module while that is allowed
os.chdir("archive")
if os.getuid() == 0:
    os.setuid(65534)
assert [step(gl.Study("study")) for step in steps] == expected
for step in (lambda s: s.sample(50), lambda s: s.label(str, progress=False), lambda s: s.review()):
    try:
        step(gl.Study("study"))
    except gl.GoldleafError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize("kind", ["closed", "with its log", "of format 2"])
def test_a_read_only_study_can_be_analysed_and_says_why_it_cannot_be_changed(reviewed, kind, monkeypatch):
    # Somewhere that another user may enter.
    with tempfile.TemporaryDirectory() as place:
        shutil.copytree("study", Path(place, "study"))
        monkeypatch.chdir(place)
        if kind == "of format 2":
            stored = Path(__file__).parent / "format2"
            FILE.unlink()
            shutil.copy(stored / "codebook.yaml", "study")
            with closing(sqlite3.connect(FILE)) as db:
                db.executescript((stored / "study.sql").read_text(encoding="utf-8"))
        with closing(sqlite3.connect(FILE, isolation_level=None)) as db:
            if kind == "with its log":
                db.execute("UPDATE queues SET target = 42")
            subprocess.run(
                [sys.executable, "-c", "import shutil; shutil.copytree('study', 'archive/study')"], check=True
            )
        for path in [*Path("archive/study").iterdir(), Path("archive/study"), Path(place)]:
            path.chmod(0o555 if path.is_dir() else 0o444)
        ran = subprocess.run([sys.executable, "-c", AS_A_READER], capture_output=True, text=True)
        assert ran.stdout.count("is read-only") == 3, ran.stderr
