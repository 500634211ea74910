CALLER = """
from hyflex_bridge.kernel import kernel
from callee import constant

@kernel
def twice():
    return 2 * constant()

print(twice(), sum(twice.stats.cache_hits.values()))
"""
CALLEE = "from hyflex_bridge.kernel import kernel\n@kernel\ndef constant():\n    return {}\n"


def test_compiled_code_is_reused_until_a_callee_in_another_file_changes(python, tmp_path):
    env = {"HYFLEX_CACHE_DIR": tmp_path / "cache", "PYTHONDONTWRITEBYTECODE": 1}
    (tmp_path / "caller.py").write_text(CALLER)
    seen = []
    for constant in (1, 1, 5):
        if not seen or constant != 1:
            (tmp_path / "callee.py").write_text(CALLEE.format(constant))
        seen.append(python("caller.py", env=env).stdout.split())
    assert seen == [["2", "0"], ["2", "1"], ["10", "0"]]


def test_kernels_run_when_the_cache_cannot_be_written(python, tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(3))
    env = {"HYFLEX_CACHE_DIR": tmp_path / "caller.py" / "cache"}
    assert python("caller.py", env=env).stdout.split() == ["6", "0"]


def test_a_user_is_told_of_compiling_but_not_of_a_cache_hit(python, tmp_path):
    script = "from hyflex_bridge.domains.permutation_moves import places_shuffled as p; p(9, 0.5)"
    env = {"HYFLEX_CACHE_DIR": tmp_path / "cache"}
    said = [python("-c", script, env=env).stderr for _ in range(2)]
    assert said == ["Compiling permutation_moves, once\n", ""]
