# Ablation 5 of section 6.3. Training is the base model's, so --tag_decoding greedy on that model does as well.
extends: paper-base
tag_decoding: greedy
