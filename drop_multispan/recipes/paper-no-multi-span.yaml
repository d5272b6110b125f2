# Ablation 4 of section 6.3. With no tagger, each span of a list trains the single-span heads, as in NABERT+.
extends: paper-base
heads: [passage_span, question_span, count, arithmetic]
