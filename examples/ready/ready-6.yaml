# Every head, the written questions and all the training files. A weight is the share of a file's questions that is seen.
#
#   drop-multispan written . --tables open_tables.jsonl.gz --passages drop_train_2.json.gz squad_train.json.gz \
#       boolq_train.jsonl.gz natural_questions_train.jsonl.gz cuad_train.jsonl.gz
#   python examples/ready/join_programs.py wikitables_train.jsonl.gz wikitables_programs.jsonl.gz wikitables_sql.jsonl
model_name_or_path: outputs/ready-5
heads: [passage_span, question_span, count, multi_span, operation, date, yes_no, no_answer, statement, query]
whole_lists: true
split_lists: true
count_items: true
max_train_windows: 1
train_file:
  - written_train.jsonl:0.14
  - written_passages.jsonl:0.09
  - written_sheets.jsonl:0.11
  - drop_train_2.json.gz:0.08
  - squad_train.json.gz:0.08
  - natural_questions_train.jsonl.gz:0.1
  - boolq_train.jsonl.gz:0.2
  - condaqa_train.jsonl.gz:0.01
  - cuad_train.jsonl.gz:0.025
  - covidqa_train.jsonl.gz:0.03
  - fairytaleqa_train.jsonl.gz:0.02
  - quoref_train.jsonl.gz:0.07
  - hotpotqa_train.jsonl.gz:0.1
  - svamp_train.jsonl.gz:0.1
  - gsm8k_train.jsonl.gz:0.02
  - tatqa_train.json.gz:0.12
  - tatqa_tables_train.jsonl.gz:0.06
  - tatqa_programs_train.json.gz:0.08
  - finqa_train.json.gz:0.05
  - wikisql_train.jsonl.gz:0.055
  - wikitables_sql.jsonl:0.06
  - squall_train.jsonl.gz:0.04
  - spider_train.jsonl.gz:0.1
  - hctqa_train.jsonl.gz:0.02
mix_questions: 800
written_share: 0
wrong_passage_share: 0.015
validation_share: 0.04
fit_scores: false
do_train: true
seed: 6
num_train_epochs: 1
per_device_train_batch_size: 8
lora_rank: 32
learning_rate: 4.0e-4
head_learning_rate: 6.0e-4
warmup_steps: 0.04
lr_scheduler_type: cosine_with_min_lr
lr_scheduler_kwargs: {min_lr_rate: 0.1}
save_steps: 100
