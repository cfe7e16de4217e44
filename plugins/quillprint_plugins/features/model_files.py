"""Finding a sentence-transformers model, and keeping from it whatever could run code.

`trust_remote_code=False` is not enough. sentence-transformers passes keyword arguments from a
model's own files on to transformers, follows `adapter_config.json` to another model, and falls back
on `pytorch_model.bin`, which is a pickle. transformers takes the name of the weights' file, and of
a kernel to download and run, from `config.json`. So neither library is shown the model's folder,
only a copy with the files and the settings that are listed here.
"""

import hashlib
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from quillprint import RecipeError, UnavailableError

_WEIGHTS = "model.safetensors"
_VOCABULARIES = (
    *("tokenizer.json", "vocab.txt", "vocab.json", "merges.txt"),
    *("sentencepiece.bpe.model", "spiece.model", "spm.model"),
)
_SETTINGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json")
_DOWNLOADED = ["*.json", _WEIGHTS, f"?_Dense/{_WEIGHTS}", *_VOCABULARIES]
# Text encoders that transformers implements in plain PyTorch.
_ARCHITECTURES = (
    *("albert", "bert", "camembert", "deberta-v2", "distilbert", "electra", "modernbert"),
    *("mpnet", "roberta", "xlm-roberta"),
)
# Settings that name code, a file or another model, or that pass arguments on.
_DROPPED = re.compile(
    r"auto_map|custom|implementation|kernel|quantiz|weights|file|path|args|fusion"
)
_ACTIVATION = re.compile(r"torch\.nn\.modules\.(activation\.[A-Z]\w+|linear\.Identity)")
_MODULE = re.compile(r"sentence_transformers\.[\w.]+\.(Transformer|Pooling|Dense|Normalize)")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def locate(model: str, revision: str | None) -> tuple[Path, str]:
    """Return a model's folder, and its name with its revision. Download it if need be."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder, f"{folder.resolve().name}@{_hash_of_weights(folder)}"
    if not _HUB_NAME.fullmatch(model):
        raise RecipeError(
            f'model: "{model}" is neither a folder nor a name on the Hugging Face hub, which has '
            'the form "owner/name".'
        )
    folder = _cached(model, revision) or _download(model, revision)
    return folder, f"{model}@{folder.name}"


def copy_safe_parts(folder: Path, copy: Path) -> None:
    """Fill an empty folder with the parts of a model that are only data."""
    _require_weights(folder)
    if (architecture := _settings(folder / "config.json").get("model_type")) not in _ARCHITECTURES:
        raise _refusal(folder, f'is of the type "{architecture}", not {", ".join(_ARCHITECTURES)}')
    for name in (_WEIGHTS, *_VOCABULARIES):
        _link(folder / name, copy / name)
    for name in _SETTINGS:
        _write(copy / name, _settings(folder / name))
    own = _settings(folder / "sentence_bert_config.json")
    kept = {key: own[key] for key in ("max_seq_length", "do_lower_case") if key in own}
    _write(copy / "sentence_bert_config.json", kept)
    if (folder / "modules.json").exists():
        modules = enumerate(_read(folder / "modules.json", list))
        _write(
            copy / "modules.json", [_copy_module(n, entry, folder, copy) for n, entry in modules]
        )


def _copy_module(number: int, module: Any, folder: Path, copy: Path) -> dict[str, object]:
    """Copy one step of the model, such as its pooling, and return its entry in `modules.json`."""
    name, place = (
        str(module.get(key)) if isinstance(module, dict) else "" for key in ("type", "path")
    )
    known = _MODULE.fullmatch(name)
    if not known or (known[1] == "Transformer") != (number == 0):
        raise _refusal(folder, f'needs the module "{name}", which may be code of its own')
    if not re.fullmatch(r"\w+" if number else "", place):
        raise _refusal(folder, f'keeps a module in "{place}", where none is looked for')
    if number:
        settings = _settings(folder / place / "config.json")
        activation = settings.get("activation_function")
        if activation is not None and not _ACTIVATION.fullmatch(str(activation)):
            raise _refusal(folder, f'needs "{activation}", which may be code of its own')
        (copy / place).mkdir(exist_ok=True)
        _write(copy / place / "config.json", settings)
        if known[1] == "Dense":
            _require_weights(folder / place)
            _link(folder / place / _WEIGHTS, copy / place / _WEIGHTS)
    kind = f"sentence_transformers.models.{known[1]}"
    return {"idx": number, "name": str(number), "path": place, "type": kind}


def _cached(model: str, revision: str | None) -> Path | None:
    """Return the folder of a finished download, without using the network."""
    from huggingface_hub import snapshot_download

    try:
        found = snapshot_download(
            model, revision=revision, allow_patterns=_DOWNLOADED, local_files_only=True
        )
    except (OSError, ValueError):
        return None
    folder = Path(found)
    has_vocabulary = any((folder / name).is_file() for name in _VOCABULARIES)
    return folder if has_vocabulary and (folder / _WEIGHTS).is_file() else None


def _download(model: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    # The only thing that the library prints: a download must never come as a surprise.
    print(
        f"Downloading the model {model} from the Hugging Face hub. This happens once, and none of "
        "your text is sent.",
        file=sys.stderr,
    )
    try:
        return Path(snapshot_download(model, revision=revision, allow_patterns=_DOWNLOADED))
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise UnavailableError(
            f"{model}: this model is not on this computer, and could not be downloaded "
            f"({type(error).__name__}). Check its name and connect to the internet once, or copy "
            "the model's folder here and give its path as the option `model` of `embeddings`."
        ) from error


def _hash_of_weights(folder: Path) -> str:
    _require_weights(folder)
    with (folder / _WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:40]


def _require_weights(folder: Path) -> None:
    if not (folder / _WEIGHTS).is_file():
        raise _refusal(folder, f"has no {_WEIGHTS}; weights in other formats may be pickles")


def _settings(path: Path) -> dict[str, Any]:
    return _read(path, dict) if path.exists() else {}


def _read(path: Path, kind: type) -> Any:
    """Read a JSON file without the settings that are dropped, at any depth."""

    def kept(table: dict[str, Any]) -> dict[str, Any]:
        is_module = kind is list
        return {key: value for key, value in table.items() if is_module or not _DROPPED.search(key)}

    try:
        content = json.loads(path.read_bytes(), object_hook=kept)
    except (OSError, ValueError, RecursionError) as error:
        raise _refusal(path.parent, f"has a {path.name} that cannot be read ({error})") from error
    if not isinstance(content, kind):
        raise _refusal(path.parent, f"has a {path.name} that holds no {kind.__name__}")
    return content


def _write(path: Path, content: object) -> None:
    if content:
        path.write_text(json.dumps(content), "utf-8")


def _link(original: Path, link: Path) -> None:
    if original.is_file() and not link.exists():
        try:
            link.symlink_to(original.resolve())
        except OSError:  # Windows lets few users make links.
            shutil.copyfile(original, link)


def _refusal(folder: Path, cause: str) -> RecipeError:
    return RecipeError(f"{folder}: this model is refused, as it {cause}.", file=folder)
