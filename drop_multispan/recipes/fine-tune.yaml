# Adapts the ready model to your own questions. A run that starts from `ready` has these defaults without naming them.
model_name_or_path: ready
mix_share: 0.5
written_share: 0.7
fit_scores: true
num_train_epochs: 2
per_device_train_batch_size: 8
lora_rank: 16
learning_rate: 2.0e-4
head_learning_rate: 1.0e-4
max_train_windows: 4
keep_checkpoints: false
