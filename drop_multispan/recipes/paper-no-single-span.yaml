# Ablation 3 of section 6.3: the tagger answers every span question.
extends: paper-base
heads: [count, arithmetic, multi_span]
