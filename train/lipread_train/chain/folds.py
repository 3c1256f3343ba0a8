"""Who is kept out of the chain network's training, so that it can be measured on them."""

from lipread_train.measure.folds import JAVANESE_FOLDS

CHAIN_FOLDS = {"fold-1": ("s4", "s34"), "fold-2": ("s2", "s3", "s5", "s30", "s31", "s33")}
"""Each holds about half of the sentences that are not s1's."""
UNSEEN_TALKERS = JAVANESE_FOLDS["fold-1"]
"""No stage sees them, the shipped one included."""
