# Ablation 1 of section 6.3: raw text, plain numbers only, and sums in binary floats.
extends: paper-base
clean_text: false
wide_numerals: false
round_results: false
