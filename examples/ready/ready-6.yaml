# Goes on from the ready model with every head, the written questions and all the training files. One run sees about
# 22,000 questions. For each further stage, pack the result over the ready model, and run it with another --seed.
#
#   drop-multispan written . --drop drop_train_2.json.gz --tables open_tables.jsonl.gz
#   python examples/ready/join_programs.py wikitables_train.jsonl.gz wikitables_programs.jsonl.gz wikitables_sql.jsonl
model_name_or_path: ready
heads: [passage_span, question_span, count, multi_span, operation, date, yes_no, no_answer, statement, query]
whole_lists: true
split_lists: true
count_items: true
max_train_windows: 1
train_file:
  - written_train.jsonl:0.42
  - written_drop.jsonl:0.35
  - written_sheets.jsonl:0.35
  - drop_train_2.json.gz:0.25
  - squad_train.json.gz:0.17
  - natural_questions_train.jsonl.gz:0.25
  - boolq_train.jsonl.gz:0.3
  - condaqa_train.jsonl.gz:0.03
  - cuad_train.jsonl.gz:0.06
  - covidqa_train.jsonl.gz:0.06
  - fairytaleqa_train.jsonl.gz:0.03
  - quoref_train.jsonl.gz:0.1
  - hotpotqa_train.jsonl.gz:0.15
  - ropes_train.jsonl.gz:0.01
  - iirc_train.json.gz:0.15
  - svamp_train.jsonl.gz:0.15
  - gsm8k_train.jsonl.gz:0.04
  - tatqa_train.json.gz:0.35
  - tatqa_tables_train.jsonl.gz:0.12
  - tatqa_programs_train.json.gz:0.1
  - finqa_train.json.gz:0.06
  - finqa_more_train.jsonl.gz:0.1
  - wikisql_train.jsonl.gz:0.1
  - wikitables_sql.jsonl:0.1
  - squall_train.jsonl.gz:0.1
  - spider_train.jsonl.gz:0.25
  - hctqa_train.jsonl.gz:0.02
mix_questions: 1500
written_share: 0
wrong_passage_share: 0.01
validation_share: 0.04
fit_scores: false
do_train: true
seed: 6
num_train_epochs: 1
per_device_train_batch_size: 8
lora_rank: 32
learning_rate: 4.0e-4
head_learning_rate: 6.0e-4
warmup_steps: 0.03
lr_scheduler_type: cosine_with_min_lr
lr_scheduler_kwargs: {min_lr_rate: 0.3}
save_steps: 200
