import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from narrbench_plugin_zh import disk_cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "narrbench"


def test_a_value_is_derived_once(folder):
    assert disk_cache.DiskCache("a", "json").get(lambda: 1) == 1
    assert disk_cache.DiskCache("a", "json").get(lambda: 2) == 1


@pytest.mark.parametrize("spoil", [lambda b: b"", lambda b: b[:-3], lambda b: b[:-1] + b"?"])
def test_a_damaged_file_is_derived_again(folder, spoil):
    disk_cache.DiskCache("a", "json").write("old")
    (path,) = folder.iterdir()
    path.write_bytes(spoil(path.read_bytes()))
    assert disk_cache.DiskCache("a", "json").get(lambda: "new") == "new"


def test_a_changed_library_voids_the_file(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for source in ("", "changed = True"):
        (tmp_path / "some_library.py").write_text(source)
        assert disk_cache.DiskCache("a", "some_library").get(source.split) == source.split()


def test_the_same_library_installed_elsewhere_finds_the_file(folder, tmp_path, monkeypatch):
    for place in ("one", "two"):
        (tmp_path / place).mkdir()
        (tmp_path / place / "moved_library.py").write_text("same = True")
        monkeypatch.syspath_prepend(tmp_path / place)
        assert disk_cache.DiskCache("a", "moved_library").get(place.split) == ["one"]


def test_a_folder_that_cannot_be_written_costs_only_time(folder):
    folder.write_text("a file in its place")
    assert disk_cache.DiskCache("a", "json").get(lambda: 1) == 1


def test_threads_that_come_together_share_one_load():
    loads = []

    @disk_cache.load_once
    def load(code):
        time.sleep(0.05)
        loads.append(code)
        return len(loads)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load, ["en"] * 4)) == [1] * 4
