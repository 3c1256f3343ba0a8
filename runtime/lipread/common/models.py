"""Where the judge of speech, the matching encoder and the decision's weights are."""

import os
from pathlib import Path

import lipread_models

MATCHING_VARIABLE = "LIPREAD_MATCHING"


def matching_folder() -> Path:
    return Path(os.environ.get(MATCHING_VARIABLE) or lipread_models.MATCHING)
