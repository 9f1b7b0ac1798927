import json
from pathlib import Path

import gymnasium
import minari
import numpy as np
import pyarrow.parquet
import pytest

import golfgym

ID = "golfgym:golfgym/Golf-v0"


@pytest.mark.filterwarnings("ignore:.*is set to None")
@pytest.mark.parametrize("options", [None, {"minari_autoseed": False, "deal": "pysol:1"}])
def test_collected_episodes_replay(options, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    env = minari.DataCollector(gymnasium.make(ID, rules="wrap"), record_infos=True)
    _, info = env.reset(options=options)
    while info["action_mask"].any():
        *_, info = env.step(info["action_mask"].argmax())
    dataset = env.create_dataset("golf/greedy-v0")
    [episode], [stored] = dataset, dataset.storage.get_episode_metadata([0])
    assert episode.infos["cards"][-1] == info["cards"]
    assert list(episode.infos["illegal"]) == [False] * (len(episode) + 1)

    again = dataset.recover_environment()
    first, _ = again.reset(seed=None if options else int(stored["seed"]), options=options)
    replayed = [first, *(again.step(action)[0] for action in episode.actions)]
    assert np.array_equal(replayed, episode.observations)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "store"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "store"


@pytest.mark.parametrize("observation", ["compact", "one-hot"])
def test_a_created_dataset_replays(observation, command, store, monkeypatch):
    monkeypatch.setattr("golfgym.minari._BATCH_ROWS", 25)  # so that games span batches
    flags = ["--rules", "wrap", "--reward", "left", "--observation", observation]
    command("dataset", "--agent", "heuristic", "--deals", "1-20", "--out", "a.parquet", *flags)
    golfgym.minari.create("a.parquet", "golf/heuristic-v0")
    assert list(minari.list_local_datasets()) == ["golf/heuristic-v0"]
    dataset = minari.load_dataset("golf/heuristic-v0")
    assert dataset.total_episodes == 20
    assert dataset.total_steps == pyarrow.parquet.read_metadata("a.parquet").num_rows
    assert len(dataset.sample_episodes(3)) == 3

    env = dataset.recover_environment()
    for deal, episode in enumerate(dataset, 1):
        first, info = env.reset(options={"deal": deal})
        seen, rewards, ended, cut, infos = zip(*map(env.step, episode.actions), strict=True)
        assert np.array_equal(episode.observations, [first, *seen])
        assert np.array_equal(episode.rewards, rewards)
        assert np.array_equal([episode.terminations, episode.truncations], [ended, cut])
        masks = [each["action_mask"] for each in (info, *infos)]
        assert np.array_equal(episode.infos["action_mask"], masks)


def test_a_dataset_of_short_decks_recovers_an_environment_of_them(command, store):
    command("dataset", "--agent", "greedy", "--deals", "1-3@4x4r6", "--out", "a.parquet")
    _, info = golfgym.minari.create("a.parquet", "short-v0").recover_environment().reset()
    assert info["cards"] == 16


def test_exact_values_come_along(command, store):
    command("dataset", "--agent", "greedy", "--deals", "pysol:1", "--values", "--out", "a.parquet")
    [episode] = golfgym.minari.create("a.parquet", "valued-v0")
    assert np.array_equal(np.isnan(episode.infos["values"]), episode.infos["action_mask"] == 0)


def test_a_failure_leaves_nothing(command, store):
    command("dataset", "--agent", "greedy", "--deals", "1-3", "--out", "a.parquet")
    with pyarrow.parquet.ParquetFile("a.parquet") as file:
        table = file.read().replace_schema_metadata(file.metadata.metadata)
    pyarrow.parquet.write_table(table.slice(0, len(table) - 1), "cut.parquet")
    pyarrow.parquet.write_table(table.slice(0, 0), "empty.parquet")
    pyarrow.parquet.write_table(pyarrow.table({"a": [1]}), "other.parquet")
    for path, name, cause in [
        ("cut.parquet", "golf/a-v0", "middle of a game"),
        ("empty.parquet", "golf/a-v0", "no games"),
        ("other.parquet", "golf/a-v0", "not written by golfgym dataset"),
        (__file__, "golf/a-v0", "not a whole Parquet file"),
        ("a.parquet", "golf/a", "needs a version"),
    ]:
        with pytest.raises(ValueError, match=cause):
            golfgym.minari.create(path, name)
        assert not list(store.iterdir())
    golfgym.minari.create("a.parquet", "a-v0")
    with pytest.raises(ValueError, match="exists"):
        golfgym.minari.create("cut.parquet", "a-v0")
    assert len(minari.load_dataset("a-v0")) == 3


def test_an_edited_file_is_refused(command, store):
    command("dataset", "--agent", "greedy", "--deals", "1-3", "--out", "a.parquet")
    table = pyarrow.parquet.read_table("a.parquet")
    stored = pyarrow.parquet.read_metadata("a.parquet").metadata[b"golfgym"]
    rows = range(len(table))

    def first_cell(name, value):
        return table.drop_columns(name).append_column(name, [[value, *table[name].to_pylist()[1:]]])

    for edited, settings, cause in [
        (table.take([1, 0, *rows[2:]]), {}, "game 1 .* reordered, removed"),
        (table.take([*rows[:-3], *rows[-2:]]), {}, "game 3 .* reordered, removed"),
        (first_cell("terminated", True), {}, "game 1 .* changed"),
        (first_cell("action", 99), {}, "game 1 .* 99"),
        (first_cell("reward", None), {}, "reward has empty cells"),
        (first_cell("mask", [1] * 8), {}, "masks are not those of standard rules"),
        (table.drop_columns("mask"), {}, "no column mask"),
        (table, {"observation": "one-hot"}, "observation does not hold .*520"),
        (table, {"rules": None}, "give no rules"),
    ]:
        metadata = {"golfgym": json.dumps(json.loads(stored) | settings)}
        pyarrow.parquet.write_table(edited.replace_schema_metadata(metadata), "b.parquet")
        with pytest.raises(ValueError, match=cause):
            golfgym.minari.create("b.parquet", "b-v0")
        assert not list(store.iterdir())


def test_a_damaged_page_is_refused(command, store):
    command("dataset", "--agent", "greedy", "--deals", "1-3", "--out", "a.parquet")
    rewards = pyarrow.parquet.read_metadata("a.parquet").row_group(0).column(6)
    data = bytearray(Path("a.parquet").read_bytes())
    data[rewards.data_page_offset + rewards.total_compressed_size - 1] ^= 1
    Path("a.parquet").write_bytes(data)
    with pytest.raises(ValueError, match=r"a\.parquet is not a whole .* checksum"):
        golfgym.minari.create("a.parquet", "a-v0")
