"""The bodies of requests and replies. They check what arrives, and make the OpenAPI page."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    ValidationError,
    create_model,
    model_validator,
)
from pydantic_core import ErrorDetails

from ..model.config.errors import InputError
from ..model.handler import REQUEST, with_inputs
from ..model.request import ARGUMENTS, REQUEST_PARAMETERS

# A long passage has more distinct answers than could be listed while other clients wait.
MAX_TOP_K = 100

_ONE, _SEVERAL = "(one)", "(several)"
_ON_TEXT, _ON_A_TABLE = "(text)", "(table)"
_MISTAKES_NAMED = 3
_EXAMPLE: Any = {"inputs": {"question": "By how many points did the Owls win?", "context": "The Owls won 24-20."}}

# Without the tags, one mistake would be reported once for each form that the value might have had.
_BY_FORM = Discriminator(lambda value: _SEVERAL if isinstance(value, list) else _ONE)
Texts = Annotated[Annotated[str, Tag(_ONE)] | Annotated[list[str], Tag(_SEVERAL)], _BY_FORM]


class Input(BaseModel):
    """A question with a context, a table or both. One text or table goes with every item of a list.

    A server that was started with --documents answers a question alone from them.
    """

    model_config = ConfigDict(extra="allow")  # for `check_input_keys` to judge

    question: Texts
    context: Texts | None = None
    table: Any = Field(
        default=None, description="A list of rows with the header first, a list of records, or named columns."
    )


class TableInput(BaseModel):
    """The inputs of the Hub's table-question-answering request."""

    model_config = ConfigDict(extra="allow")  # for `check_input_keys` to judge

    query: Texts
    table: Any = Field(description="Named columns, or any other form of a table.")


def _field(name: str) -> Any:
    argument = ARGUMENTS[name]
    most = MAX_TOP_K if name == "top_k" else argument.most
    return argument.kind | None, Field(default=None, ge=argument.least, le=most, description=argument.help)


Parameters: Any = create_model(
    "Parameters",
    __doc__="One that is left out takes the value that the server was started with, or else the model's own.",
    __config__=ConfigDict(extra="forbid", strict=True),
    **{parameter: _field(name) for parameter, name in REQUEST_PARAMETERS.items()},
)


class Asking(BaseModel):
    """The Hub's question-answering request."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_EXAMPLE]})

    inputs: Annotated[Annotated[Input, Tag(_ONE)] | Annotated[list[Input], Tag(_SEVERAL)], _BY_FORM]
    parameters: Parameters | None = None
    options: Any = Field(default=None, description="Ignored. Some of the Hub's clients send it.")

    @model_validator(mode="before")
    @classmethod
    def _as_sent_today(cls, body: Any) -> Any:
        return with_inputs(body)


class TableParameters(Parameters):
    """Those of TAPAS are taken too. No table is padded or cut, and `sequential` must not be true."""

    padding: str | bool | None = None
    truncation: str | bool | None = None
    sequential: bool | None = None
    model: str | None = Field(default=None, description="Ignored.")


class TableAsking(BaseModel):
    """The Hub's table-question-answering request."""

    model_config = ConfigDict(extra="forbid")

    inputs: TableInput
    parameters: TableParameters | None = None
    options: Any = Field(default=None, description="Ignored.")


def _task_of(body: Any) -> str:
    inputs = body.get("inputs") if isinstance(body, dict) else None
    return _ON_A_TABLE if isinstance(inputs, dict) and "query" in inputs and "question" not in inputs else _ON_TEXT


BODY: TypeAdapter[Asking | TableAsking] = TypeAdapter(
    Annotated[Annotated[Asking, Tag(_ON_TEXT)] | Annotated[TableAsking, Tag(_ON_A_TABLE)], Discriminator(_task_of)]
)


class Refusal(BaseModel):
    error: str


class Health(BaseModel):
    status: str
    waiting: int = Field(description="Questions in the queue.")


def parse(body: bytes) -> Asking | TableAsking:
    """The request, whatever content type was stated. A mistake raises `InputError`."""
    try:
        return BODY.validate_json(body.removeprefix("\ufeff".encode()))
    except ValidationError as error:
        mistakes = [_describe(mistake) for mistake in error.errors()[:_MISTAKES_NAMED]]
        raise InputError(f"{' '.join(mistakes)} A request looks like {REQUEST}.") from None


def _describe(mistake: ErrorDetails) -> str:
    steps = [step for step in mistake["loc"] if step not in (_ONE, _SEVERAL, _ON_TEXT, _ON_A_TABLE)]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in steps).lstrip(".")
    if mistake["type"] == "missing":
        return f"There is no {place}."
    if mistake["type"] == "extra_forbidden":
        choices = f" The parameters are {', '.join(Parameters.model_fields)}." if len(steps) > 1 else ""
        return f"{place} is not expected.{choices}"
    return f"{place or 'The body'}: {mistake['msg']}."
