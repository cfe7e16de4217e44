"""What is kept of a model's folder before any library sees it."""

import json

import pytest

import quillprint as qp
from quillprint_plugins.features.model_files import copy_safe_parts, locate

MODULES = [
    {"path": "", "type": "sentence_transformers.models.Transformer", "kwargs": ["x"]},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
    {"path": "2_Dense", "type": "sentence_transformers.models.Dense"},
]
SOUND = {
    "model.safetensors": "weights",
    "tokenizer.json": {},
    "config.json": {"model_type": "bert", "hidden_size": 8},
    "modules.json": MODULES,
    "1_Pooling/config.json": {"pooling_mode_mean_tokens": True},
    "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
    "2_Dense/model.safetensors": "weights",
}


def copied(tmp_path, changes):
    for name, content in (SOUND | changes).items():
        if content is not None:
            (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "model" / name).write_text(json.dumps(content))
    (copy := tmp_path / "copy").mkdir()
    copy_safe_parts(tmp_path / "model", copy)
    files = filter(lambda path: path.is_file(), copy.rglob("*"))
    return {path.relative_to(copy).as_posix(): json.loads(path.read_text()) for path in files}


def test_only_data_is_kept(tmp_path):
    settings = {
        "auto_map": {"AutoModel": "own.Model"},
        "_attn_implementation": "somebody/kernel",
        "transformers_weights": "adapter_model.bin",
        "quantization_config": {"quant_method": "any"},
        "configuration_files": ["config.4.0.json"],
    }
    kept = copied(
        tmp_path,
        {
            "own.py": "",
            "pytorch_model.bin": "",
            "2_Dense/pytorch_model.bin": "",
            "adapter_config.json": {"base_model_name_or_path": "another/model"},
            "model.safetensors.index.json": {"weight_map": {"w": "pytorch_model.bin"}},
            "config.json": SOUND["config.json"] | settings | {"inner": settings},
            "tokenizer_config.json": {"do_lower_case": True, "tokenizer_file": "x"} | settings,
            "sentence_bert_config.json": {"max_seq_length": 9, "model_args": {}, "backend": "onnx"},
        },
    )
    assert kept.keys() == SOUND.keys() | {"tokenizer_config.json", "sentence_bert_config.json"}
    assert kept["config.json"] == SOUND["config.json"] | {"inner": {}}
    assert kept["tokenizer_config.json"] == {"do_lower_case": True}
    assert kept["sentence_bert_config.json"] == {"max_seq_length": 9}
    assert "kwargs" not in kept["modules.json"][0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model.safetensors": None, "pytorch_model.bin": ""}, "may be pickles"),
        ({"2_Dense/model.safetensors": None, "2_Dense/pytorch_model.bin": ""}, "may be pickles"),
        ({"config.json": {"model_type": "own"}}, 'of the type "own"'),
        ({"config.json": [1]}, "holds no dict"),
        ({"modules.json": [{"path": "", "type": "own.Transformer"}]}, "code of its own"),
        ({"modules.json": [MODULES[0], MODULES[0]]}, "code of its own"),
        ({"modules.json": [MODULES[0], MODULES[1] | {"path": "../x"}]}, "none is looked for"),
        ({"2_Dense/config.json": {"activation_function": "torch.hub.load"}}, "code of its own"),
    ],
)
def test_a_model_that_needs_more_is_refused(tmp_path, changes, cause):
    with pytest.raises(qp.RecipeError, match=cause):
        copied(tmp_path, changes)


def test_a_folders_revision_follows_its_weights(tmp_path):
    names = set()
    for weights in "one", "two", "one":
        (tmp_path / "model.safetensors").write_text(weights)
        names.add(locate(str(tmp_path), None)[1])
    assert len(names) == 2


@pytest.mark.parametrize("name", ["./missing", "/no/such/folder", "bare-name", "a/b/c"])
def test_a_mistyped_folder_is_not_sent_to_the_hub(name):
    with pytest.raises(qp.RecipeError, match="neither a folder nor a name"):
        locate(name, None)
