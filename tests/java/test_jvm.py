import pytest

from hyflex_bridge.errors import SetupError
from hyflex_bridge.java import runtime

BIN_PACKING = ["run", "--agent", "aa-hh", "--domain", "BP", "--instance", 2]


def fake_java(folder, version):
    for file in ("bin/java", "lib/server/libjvm.so"):
        (folder / file).parent.mkdir(parents=True)
        (folder / file).touch()
    (folder / "release").write_text(f'JAVA_VERSION="{version}"\n')
    return folder


@pytest.mark.parametrize(
    ("system", "bundled", "chosen"),
    [("11.0.2", "17.0.9", 11), ("21", "17.0.9", 17), ("21.0.1", None, 21), ("1.8.0_9", "17", 17)],
)
def test_a_java_with_biased_locking_is_preferred(system, bundled, chosen, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(fake_java(tmp_path / "system", system)))
    extra = bundled and runtime._runtime_at(fake_java(tmp_path / "extra", bundled))
    monkeypatch.setattr(runtime, "_bundled_runtime", lambda: extra)
    found = runtime.find_runtime()
    assert found.major == chosen
    assert ("-XX:+UseBiasedLocking" in found.options) == (chosen <= 17)


def test_no_java_at_all_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(fake_java(tmp_path, "1.8.0_9")))
    monkeypatch.setattr(runtime, "_bundled_runtime", lambda: None)
    with pytest.raises(
        SetupError, match=r"no Java 11 or later; run .* install .hyflex-bridge\[jre\]"
    ):
        runtime.find_runtime()


def test_a_stale_java_home_is_one_sentence(hyflex, tmp_path):
    stale = {"JAVA_HOME": tmp_path / "gone"}
    error = hyflex.refuses(*BIN_PACKING, "--steps", 1, env=stale, status=1)
    assert f"JAVA_HOME is {tmp_path / 'gone'}, which holds no Java" in error
    assert "FAULT Java" in hyflex("doctor", env=stale, status=1).stdout


@pytest.mark.java
def test_without_biased_locking_only_timed_bin_packing_is_refused(hyflex):
    env = {"_JAVA_OPTIONS": "-XX:+IgnoreUnrecognizedVMOptions -XX:-UseBiasedLocking"}
    error = hyflex.refuses(*BIN_PACKING, "--seconds", 0.1, env=env, status=1)
    assert "no biased locking" in error
    assert "JDK 17" in error
    hyflex(*BIN_PACKING, "--steps", 3, env=env)
    hyflex(*BIN_PACKING, "--domain", "FS", "--seconds", 0.1, env=env)


@pytest.mark.java
def test_a_forked_child_raises_and_does_not_hang(python):
    script = """
import gc, os
from hyflex_bridge import HyFlexError, load_domain
problem = load_domain("SAT", 1)
problem.loadInstance(6)
if os.fork() == 0:
    for call in (lambda: problem.initialiseSolution(0), lambda: load_domain("KP", 1)):
        try:
            call()
        except HyFlexError as error:
            print(error, flush=True)
    ballast = [[bytes(1000)] for _ in range(300_000)]  # growth makes JPype call Java's collector
    gc.collect()
    os._exit(0)
os.wait()
problem.initialiseSolution(0)
"""
    first, second = python("-c", script).stdout.splitlines()
    assert first == second
    assert "get_context('spawn')" in first
