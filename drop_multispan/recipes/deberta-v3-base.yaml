# DeBERTa's positions are relative, so it reads a long passage in one pass.
extends: gpu
model_name_or_path: microsoft/deberta-v3-base
max_seq_length: 1024
max_train_windows: 2
