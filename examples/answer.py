"""Answer with a trained model. This script needs transformers and torch, and not this package.

python examples/answer.py outputs/quickstart
"""

import sys

from transformers import AutoModel

model = AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True)

context = "Orla Venn kicked a 32-yard field goal, and Bex Tarrow kicked a 45-yard field goal."
questions = ["Who kicked field goals?", "How many yards longer was the longest field goal than the shortest?"]

for question, result in zip(questions, model.predict(questions, context), strict=True):
    evidence = [item["text"] for item in result["evidence"]]
    print(question, result["answer"], result["type"], result["expression"], evidence, sep="\n  ")
