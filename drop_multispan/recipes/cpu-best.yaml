# A small model from a few thousand labelled questions, on a CPU.
extends: little-data
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
pretrain_questions: 24000
pretrain_learning_rate: 2.0e-4
mix_questions: 3000
num_train_epochs: 3
learning_rate: 1.2e-4
save_steps: 100
