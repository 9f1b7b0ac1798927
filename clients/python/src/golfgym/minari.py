"""The games that `golfgym dataset` wrote, as a Minari dataset."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gymnasium
import minari
import numpy as np
import pyarrow
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import parse_dataset_id
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path
from pyarrow.parquet import ParquetFile

from ._arrays import ACTIONS, size_of
from ._library import Array
from .search import action_masks, successors

_VERSION = 1
_BATCH_ROWS = 8192


def create(parquet_path: str | os.PathLike[str], dataset_id: str) -> minari.MinariDataset:
    """Make a local Minari dataset, such as "golf/heuristic-v0", whole or not at all.

    Each game is an episode, whose `infos` hold `action_mask`, and `values` if the file has them.
    """
    try:
        namespace, _, _ = parse_dataset_id(dataset_id)
    except TypeError:  # Minari's answer to a missing version
        raise ValueError(f"the id {dataset_id!r} needs a version, as in {dataset_id}-v0") from None
    target = get_dataset_path(dataset_id)
    if target.exists():
        raise ValueError(f"the Minari dataset {dataset_id} exists: delete it, or choose another id")
    # Minari's own functions write in place. It does not list a hidden folder.
    with (
        _reading(parquet_path),
        ParquetFile(parquet_path, pre_buffer=False, page_checksum_verification=True) as file,
        tempfile.TemporaryDirectory(prefix=".golfgym-", dir=get_dataset_path()) as scratch,
    ):
        draft = Path(scratch, "dataset")
        draft.mkdir()
        if not _write(file, _settings(file, parquet_path), draft / "data", dataset_id):
            raise ValueError(f"{parquet_path} holds no games")
        if namespace is not None and namespace not in list_local_namespaces():
            create_namespace(namespace)
        draft.rename(target)
    return minari.load_dataset(dataset_id)


@contextmanager
def _reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Name the file in pyarrow's complaints, most of which are an OSError with no number."""
    try:
        yield
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        if getattr(error, "errno", None):
            raise
        raise ValueError(f"{path} is not a whole Parquet file of games: {error}") from None


def _settings(file: Any, path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        settings: dict[str, Any] = json.loads((file.metadata.metadata or {})[b"golfgym"])
        version = settings["version"]
    except KeyError, TypeError, ValueError:
        raise ValueError(f"{path} was not written by golfgym dataset") from None
    if version != _VERSION:
        raise ValueError(f"{path} has version {version!r}, not {_VERSION}: upgrade golfgym")
    for key in ("rules", "observation", "reward", "deals", "agent"):
        if not isinstance(settings.get(key), str):
            raise ValueError(f"the settings in {path} are damaged: they give no {key}")
    return settings


def _write(file: Any, settings: dict[str, Any], folder: Path, dataset_id: str) -> int:
    """Store the file's games, and return their number."""
    arguments = {key: settings[key] for key in ("rules", "observation", "reward")}
    if size := re.search(r"@\d+x\d+r\d+$", settings["deals"]):
        arguments["deals"] = f"train{size[0]}"  # so that a policy is scored on the game it learnt
    env = gymnasium.make("golfgym/Golf-v0", **arguments)
    storage = MinariStorage.new(folder, env.observation_space, env.action_space, env.spec)
    storage.update_metadata(
        {
            "dataset_id": dataset_id,
            "minari_version": minari.__version__,
            "algorithm_name": settings["agent"],
            "description": f"Golf Solitaire, from golfgym dataset: {json.dumps(settings)}",
        }
    )
    games = enumerate(_games(file, settings), 1)
    storage.update_episodes(_episode(number, game, settings["rules"]) for number, game in games)
    return int(storage.total_episodes)


def _schema(file: Any, settings: dict[str, Any]) -> Any:
    """Return the columns that an episode is made from."""
    columns = {
        "observation": pyarrow.list_(pyarrow.int8(), size_of(settings["observation"])),
        "mask": pyarrow.list_(pyarrow.int8(), ACTIONS),
        "action": pyarrow.int8(),
        "reward": pyarrow.float32(),
        "terminated": pyarrow.bool_(),
    }
    if "values" in file.schema_arrow.names:
        columns["values"] = pyarrow.list_(pyarrow.float32(), ACTIONS)
    return pyarrow.schema(columns)


def _numbers(batch: Any, field: Any) -> Array:
    if field.name not in batch.column_names:
        raise ValueError(f"the file has no column {field.name}")
    try:
        column = batch[field.name].cast(field.type)
    except pyarrow.ArrowException:
        raise ValueError(f"the file's column {field.name} does not hold {field.type}") from None
    if column.null_count:
        raise ValueError(f"the file's column {field.name} has empty cells")
    if pyarrow.types.is_nested(field.type):
        return np.asarray(column.flatten()).reshape(len(column), -1)
    return np.asarray(column)


def _games(file: Any, settings: dict[str, Any]) -> Iterator[dict[str, Array]]:
    """Yield each game's columns, with one batch of rows in memory at a time."""
    schema = _schema(file, settings)
    rest: dict[str, Array] = {}
    for batch in file.iter_batches(_BATCH_ROWS, columns=schema.names):
        rows = {field.name: _numbers(batch, field) for field in schema}
        rows |= {name: np.concatenate([earlier, rows[name]]) for name, earlier in rest.items()}
        start = 0
        for end in map(int, np.flatnonzero(rows["terminated"]) + 1):
            yield {name: column[start:end] for name, column in rows.items()}
            start = end
        rest = {name: column[start:] for name, column in rows.items()}
    if len(rest.get("action", ())):
        raise ValueError("the file ends in the middle of a game")


def _last_position(game: dict[str, Array], rules: str) -> Array:
    """Return the position that the file lacks, and refuse rows that do not make a whole game."""
    seen = game["observation"]
    ahead = successors(seen, game["action"], rules=rules)
    follows = (ahead.observations[:-1] == seen[1:, None]).all(-1) & (ahead.probabilities[:-1] > 0)
    last = ahead.probabilities[-1].argmax()  # A game that ends with a draw has one card to draw.
    if not (follows.any(-1).all() and ahead.terminated[-1, last]):
        raise ValueError("its rows were reordered, removed or changed")
    if not np.array_equal(game["mask"], action_masks(seen, rules=rules)):
        raise ValueError(f"its masks are not those of {rules} rules")
    return np.asarray(ahead.observations[-1, last])


def _episode(number: int, game: dict[str, Array], rules: str) -> EpisodeBuffer:
    try:
        last = _last_position(game, rules)
    except ValueError as error:
        raise ValueError(f"game {number} of the file cannot be replayed: {error}") from None
    infos = {"action_mask": np.vstack([game["mask"], np.zeros(ACTIONS, np.int8)])}
    if "values" in game:
        infos["values"] = np.vstack([game["values"], np.full(ACTIONS, np.nan, np.float32)])
    return EpisodeBuffer(
        observations=np.vstack([game["observation"], last]),
        actions=game["action"].astype(np.int64),
        rewards=game["reward"],
        terminations=game["terminated"],
        truncations=np.zeros_like(game["terminated"]),
        infos=infos,
    )
