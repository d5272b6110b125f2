# The last stage: passages of a sentence or two and small tables, at a low rate, with a little of the old files.
extends: ready-6.yaml
model_name_or_path: outputs/ready-6
train_file:
  - written_short.jsonl
  - written_train.jsonl:0.005
  - written_sheets.jsonl:0.003
  - drop_train_2.json.gz:0.02
  - squad_train.json.gz:0.015
  - tatqa_train.json.gz:0.03
answer_selection: total
mix_questions: 60
wrong_passage_share: 0.01
seed: 7
lora_rank: 16
learning_rate: 1.5e-4
head_learning_rate: 1.5e-4
