extends: reports
model_name_or_path: deepset/tinyroberta-squad2
heads: [passage_span, question_span, count, arithmetic, multi_span, operation, date, yes_no, no_answer]
null_score: true
max_train_windows: 1
hidden_dropout: 0
train_file:
  - drop_train_2.json.gz:0.1
  - squad_train.json.gz:0.14
  - natural_questions_train.jsonl.gz:0.3
  - tatqa_programs_train.json.gz:0.3
  - svamp_train.jsonl.gz:0.7
mix_questions: 7000
validation_share: 0.04
do_train: true
num_train_epochs: 1
per_device_train_batch_size: 8
lora_rank: 32
learning_rate: 4.0e-4
head_learning_rate: 6.0e-4
warmup_steps: 0.04
lr_scheduler_type: cosine_with_min_lr
lr_scheduler_kwargs: {min_lr_rate: 0.4}
save_steps: 200
license: cc-by-sa-4.0
