import pytest

from tf_textdet.errors import TextdetError
from tf_textdet.training.checkpoint import BEST_FILENAME, LATEST_FILENAME, Checkpoint
from tf_textdet.training.config import load_config
from tf_textdet.training.resume import load_resume_checkpoint

FINGERPRINT = 7


def save_checkpoint(path):
    config = load_config("cohesion-mobile", ["train.batch=4"])
    Checkpoint(config, config.settings(), {}, progress={"data": FINGERPRINT}).save(path)


def test_empty_directory_has_no_checkpoint(tmp_path):
    assert load_resume_checkpoint(tmp_path, load_config("cohesion-mobile"), FINGERPRINT) is None


def test_machine_specific_keys_may_change(tmp_path):
    save_checkpoint(tmp_path / LATEST_FILENAME)
    overrides = ["train.batch=4", "data.workers=5", "data.pool_megabytes=5"]
    checkpoint = load_resume_checkpoint(
        tmp_path, load_config("cohesion-mobile", overrides), FINGERPRINT
    )
    assert checkpoint.progress == {"data": FINGERPRINT}


@pytest.mark.parametrize(
    ("file_name", "batch_size", "fingerprint", "expected_message"),
    [
        (LATEST_FILENAME, 8, FINGERPRINT, r"another train.batch \(4, not 8\)"),
        (LATEST_FILENAME, 4, FINGERPRINT + 1, "other training images"),
        (BEST_FILENAME, 4, FINGERPRINT, "no latest.safetensors"),
    ],
)
def test_other_run_is_rejected(tmp_path, file_name, batch_size, fingerprint, expected_message):
    save_checkpoint(tmp_path / file_name)
    config = load_config("cohesion-mobile", [f"train.batch={batch_size}"])
    with pytest.raises(TextdetError, match=expected_message):
        load_resume_checkpoint(tmp_path, config, fingerprint)
