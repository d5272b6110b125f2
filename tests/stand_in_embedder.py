"""What tests search with unless they are marked `download`: a text's vector is the bag of its word stems."""

import numpy as np

from drop_multispan.documents.by_meaning import WIDTH
from drop_multispan.documents.terms import numbered, stems_of


class BagOfWords:
    def embed(self, texts, max_tokens, on_progress):
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for term in set(numbered(stems_of(text))):
                vector += np.random.default_rng(term).normal(size=WIDTH)
        on_progress(len(texts))
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
