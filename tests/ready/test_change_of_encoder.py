import runpy
from pathlib import Path

import torch
from tiny import EVERYTHING, sharpened, tiny_model

from drop_multispan import DropTrainingArguments, generate
from drop_multispan.training.distilling import check_teacher

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "examples/ready/change_encoder.py"))


def test_the_heads_move_to_an_encoder_whose_vectors_have_the_old_mean_and_spread(files, tmp_path):
    old, examples = sharpened(tiny_model(seed=3, **EVERYTHING)), generate(6)
    new = SCRIPT["with_encoder"](old, files["model_name_or_path"])
    SCRIPT["match_vectors"](new, old, examples)

    torch.testing.assert_close(new.heads.state_dict(), old.heads.state_dict(), atol=0, rtol=0)
    given, wanted = (SCRIPT["vectors"](model, examples) for model in (new, old))
    torch.testing.assert_close(torch.std_mean(given, 0), torch.std_mean(wanted, 0), atol=1e-3, rtol=1e-3)
    assert not torch.allclose(given, wanted, atol=0.1)
    check_teacher(new, old, DropTrainingArguments(tmp_path, distillation_weight=1), {})
