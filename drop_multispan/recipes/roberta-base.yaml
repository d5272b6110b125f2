# RoBERTa has 512 absolute positions, so it reads a long passage in windows.
extends: gpu
model_name_or_path: FacebookAI/roberta-base
