"""The bodies of requests and replies. They check what arrives, and make the OpenAPI page."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, ValidationError

from ..model.config.errors import InputError
from ..model.handler import REQUEST

# A long passage has more distinct answers than could be listed while other clients wait.
MAX_TOP_K = 100

_ONE, _SEVERAL = "(one)", "(several)"
_MISTAKES_NAMED = 3
_EXAMPLE: Any = {"inputs": {"question": "By how many points did the Owls win?", "context": "The Owls won 24-20."}}

# Without the tags, one mistake would be reported once for each form that the value might have had.
_BY_FORM = Discriminator(lambda value: _SEVERAL if isinstance(value, list) else _ONE)
Texts = Annotated[Annotated[str, Tag(_ONE)] | Annotated[list[str], Tag(_SEVERAL)], _BY_FORM]


class Input(BaseModel):
    """A question with a context, a table or both. One text or table goes with every item of a list."""

    question: Texts
    context: Texts | None = None
    table: Any = Field(
        default=None, description="A list of rows with the header first, a list of records, or named columns."
    )


class Parameters(BaseModel):
    """One that is left out takes the value that the server was started with, or else the model's own."""

    model_config = ConfigDict(extra="forbid", strict=True)

    top_k: int | None = Field(default=None, ge=1, le=MAX_TOP_K, description="Give up to this many answers, best first.")
    min_score: float | None = Field(default=None, ge=0, le=1, description="An answer that scores less is empty.")
    handle_impossible_answer: bool | None = Field(default=None, description="Allow or forbid 'no answer'.")
    heads: list[str] | None = Field(default=None, description="Answer with these heads only.")
    max_answer_len: int | None = Field(default=None, description="Tokens in an answer that is one span.")
    max_question_len: int | None = Field(default=None, description="Tokens of the question that are read.")
    max_seq_len: int | None = Field(default=None, description="Tokens in a window.")
    doc_stride: int | None = Field(default=None, description="Tokens that two windows share.")
    align_to_words: bool | None = Field(default=None, description="Spans start and end at the edges of words.")


class Asking(BaseModel):
    """The Hub's question-answering request."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_EXAMPLE]})

    inputs: Annotated[Annotated[Input, Tag(_ONE)] | Annotated[list[Input], Tag(_SEVERAL)], _BY_FORM]
    parameters: Parameters | None = None
    options: Any = Field(default=None, description="Ignored. Some of the Hub's clients send it.")


class Evidence(BaseModel):
    """`text` is `[start:end]` of the context, the question or a cell of the table, as `source` says."""

    text: str
    source: str
    start: int
    end: int
    row: int | None = Field(default=None, description="Of a table's cell. The header is row 0.")
    column: int | None = None


class Answer(BaseModel):
    answer: str = Field(description="`answers`, joined by commas.")
    answers: list[str] = Field(description="Empty if there is no answer.")
    type: str = Field(description="The head that answered.")
    score: float
    start: int = Field(description="Of the first evidence in the context, or 0.")
    end: int
    expression: str | None = Field(description="The calculation, such as 24 - 20.")
    evidence: list[Evidence]
    head_scores: dict[str, float]
    value: float | None = Field(description="The answer as one number, in the unit of `scale`.")
    scale: str = Field(description="Empty, thousand, million, billion or percent.")


class Refusal(BaseModel):
    error: str


class Health(BaseModel):
    status: str
    waiting: int = Field(description="Questions in the queue.")


def parse(body: bytes) -> Asking:
    """The request, whatever content type was stated. A mistake raises `InputError`."""
    try:
        return Asking.model_validate_json(body.removeprefix("\ufeff".encode()))
    except ValidationError as error:
        mistakes = [_describe(mistake) for mistake in error.errors()[:_MISTAKES_NAMED]]
        raise InputError(f"{' '.join(mistakes)} A request looks like {REQUEST}.") from None


def _describe(mistake: Mapping[str, Any]) -> str:
    steps = [step for step in mistake["loc"] if step not in (_ONE, _SEVERAL)]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in steps).lstrip(".")
    if mistake["type"] == "missing":
        return f"There is no {place}."
    if mistake["type"] == "extra_forbidden":
        choices = f" The parameters are {', '.join(Parameters.model_fields)}." if len(steps) > 1 else ""
        return f"{place} is not expected.{choices}"
    return f"{place or 'The body'}: {mistake['msg']}."
