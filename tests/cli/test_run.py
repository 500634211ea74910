import json
import os
import signal

import psutil
import pytest

from hyflex_bridge import StepClock, load_agent

SEARCH = "while not self.hasTimeExpired():\n    problem.applyHeuristic(0, 0, 0)\n"


@pytest.fixture
def run(backend):
    def words(agent, *more):
        where = ["--domain", "sat", "--instance", 6, "--backend", backend]
        return ["run", "--agent", agent, *where, *more]

    return words


def test_the_command_gives_what_the_python_interface_gives(hyflex, run, loaded, tmp_path):
    (tmp_path / "params.toml").write_text("temperature = 9\nlevels = 3\n")
    (tmp_path / "random.py").write_text("raise ImportError('the working directory came first')")
    options = ["--steps", 150, "--seed", 7, "--params", "params.toml", "--set", "temperature=2"]
    result = json.loads(hyflex(*run("ts-ils", *options, "--profile", "--json")).stdout)
    agent = load_agent("ts-ils")(7, temperature=2, levels=3)
    agent.setClock(StepClock(150))
    agent.loadProblemDomain(loaded("SAT", 6, 7))
    agent.run()
    assert result["trace"] == agent.getFitnessTrace()
    assert result["best"] == agent.getBestSolutionValue()
    assert (result["domain"], result["instance"], result["steps"]) == ("SAT", 6, 150)
    assert 0 < result["heuristic_seconds"] < result["cpu_seconds"]


def test_what_an_agent_prints_stays_out_of_the_result(hyflex, run, agent_file):
    agent_file("print('chatter')\n" + SEARCH)
    result = hyflex(*run("mine:Mine", "--seconds", 0.1, "--json"))
    assert json.loads(result.stdout)["cpu_seconds"] >= 0.1
    assert "chatter" in result.stderr


def test_an_agents_file_may_be_a_link_to_a_file_of_any_name(agent_file, tmp_path):
    agent_file(SEARCH)
    (tmp_path / "link.py").symlink_to((tmp_path / "mine.py").rename(tmp_path / "blob"))
    assert load_agent(f"{tmp_path}/link.py:Mine").__name__ == "Mine"


def test_an_agent_registers_through_an_entry_point(hyflex, run, agent_file, tmp_path):
    agent_file(SEARCH)
    (tmp_path / "plug-1.dist-info").mkdir()
    (tmp_path / "plug-1.dist-info/METADATA").write_text("Name: plug\nVersion: 1\n")
    points = "[hyflex.agents]\nmy-own = mine:Mine\nbroken = gone:Gone\n"
    (tmp_path / "plug-1.dist-info/entry_points.txt").write_text(points)
    env = {"PYTHONPATH": tmp_path}
    assert "steps  5 " in hyflex(*run("my-own", "--steps", 5), env=env).stdout
    listed = {
        agent["name"]: agent for agent in json.loads(hyflex("agents", "--json", env=env).stdout)
    }
    assert listed["ts-ils"]["params"]["temperature"]["default"] == 0.5
    assert "Cannot be loaded" in listed["broken"]["summary"]


@pytest.mark.parametrize(
    ("agent", "more", "message"),
    [
        ("ts-ils", [], "Give a budget"),
        ("ts-ils", ["--steps", 5, "--seconds", 1], "one budget, not 1 seconds and 5 steps"),
        ("ts-ils", ["--seconds", "nan"], "positive number"),
        ("ts-ils", ["--steps", 5, "--domain", "SATT"], "domains are SAT, BP"),
        ("ts-ils", ["--steps", 5, "--instance", 12], "SAT has instances 0-11, not 12"),
        ("ts-ils", ["--steps", 5, "--seed", -1], "other than -1"),
        ("ts-ils", ["--steps", 5, "--set", "temperature=-1"], "temperature='-1'"),
        ("ts-ils", ["--steps", 5, "--set", "temperature"], "key=value"),
        ("ts-ils", ["--steps", 5, "--solution", "no/best.json"], "'no' does not exist"),
        ("tsils", ["--steps", 5], "such as ts-ils"),
        ("gone.py:Mine", ["--steps", 5], "no file"),
        ("json:JSONDecoder", ["--steps", 5], "not a subclass"),
    ],
)
def test_wrong_usage_is_one_sentence(hyflex, run, agent, more, message):
    assert message in hyflex.refuses(*run(agent, *more))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("problem.applyHeuristic(99, 0, 1)", "SAT has heuristics 0-10, not 99"),
        ("sys.exit(0)", "SystemExit"),
        ("oops oops", "SyntaxError"),
    ],
)
def test_a_failing_agent_shows_its_own_traceback(hyflex, run, agent_file, body, message):
    stderr = hyflex(*run(agent_file(body), "--steps", 5), status=1).stderr
    assert 'mine.py", line 6' in stderr
    assert message in stderr
    assert f"hyflex_bridge{os.sep}" not in stderr


def test_an_agent_that_never_asks_for_the_time_is_ended(hyflex, run, agent_file):
    agent = agent_file("while True:\n    problem.applyHeuristic(0, 0, 0)")
    assert "call hasTimeExpired" in hyflex.refuses(*run(agent, "--seconds", 0.1), status=1)


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def all_gone(processes):
    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(gone, processes))


@pytest.mark.java
def test_ctrl_c_in_a_long_java_call_prints_the_best_so_far(hyflex, agent_file, until, tmp_path):
    agent = agent_file("""
        self.hasTimeExpired()
        time.sleep(1)
        pathlib.Path("value").write_text(str(problem.getFunctionValue(0)))
        problem.setIntensityOfMutation(1)
        while True:
            problem.applyHeuristic(3, 0, 1)
    """)
    where = ["--domain", "QAP", "--instance", 7]
    process = hyflex.start("run", "--agent", agent, *where, "--seconds", 9999, "--json")
    value = until(lambda: (tmp_path / "value").exists() and (tmp_path / "value").read_text())
    children = family(process)
    process.send_signal(signal.SIGINT)
    result = json.loads(process.communicate(timeout=30)[0])
    assert (process.returncode, result["interrupted"], result["best"]) == (130, True, float(value))
    until(lambda: all_gone(children))


def test_no_process_outlives_a_killed_parent(hyflex, run, agent_file, until, tmp_path):
    agent = agent_file("""
        import subprocess
        subprocess.Popen(["sleep", "999"])
        pathlib.Path("started").touch()
        sum(range(10**12))  # holds the interpreter's lock, so no thread can notice anything
    """)
    process = hyflex.start(*run(agent, "--steps", 5))
    until((tmp_path / "started").exists)
    children = family(process)
    assert len(children) == 3
    process.kill()
    until(lambda: all_gone(children))


def test_domains_lists_all_instances(hyflex):
    assert (
        sum(domain["instances"] for domain in json.loads(hyflex("domains", "--json").stdout)) == 98
    )
    assert "3 5 4 10 11" in hyflex("domains").stdout
