# Every public name. Plugins import nothing else, and `__init__.py` loads each on first use.

# For users.
from .api import (
    arun as arun,
    assert_passes as assert_passes,
    diff_scorecards as diff_scorecards,
    dry_run as dry_run,
    prefer as prefer,
    run as run,
)
from .config import Config as Config, Gate as Gate, load_config as load_config
from .errors import (
    InputError as InputError,
    NarrbenchError as NarrbenchError,
    PluginError as PluginError,
)
from .loading.registry import installed_plugins as installed_plugins
from .new_project import init_project as init_project
from .records.preference import (
    JudgedPair as JudgedPair,
    Matchup as Matchup,
    Preference as Preference,
    Rank as Rank,
    Rate as Rate,
    RaterAgreement as RaterAgreement,
    Vote as Vote,
    Winner as Winner,
)
from .records.results import (
    EvaluatorInfo as EvaluatorInfo,
    Output as Output,
    Result as Result,
    SummaryRow as SummaryRow,
)
from .running.ask import ask as ask
from .running.dry_run import Estimate as Estimate
from .running.validation import validate as validate
from .scoring.compare import (
    CaseChange as CaseChange,
    Comparison as Comparison,
)
from .scoring.gate import Decision as Decision, decide as decide
from .scoring.metric_changes import MetricChange as MetricChange
from .scoring.scorecard import CaseVerdict as CaseVerdict, Scorecard as Scorecard
from .storage.baselines import load_baseline as load_baseline, save_baseline as save_baseline
from .storage.result_file import load_scorecard as load_scorecard, save_scorecard as save_scorecard
from .terminal.scorecard_view import print_scorecard as print_scorecard

# isort: split
# For plugin authors.
from .calls.retries import unless_stalled as unless_stalled, with_retries as with_retries
from .config import within as within
from .context import BoundProvider as BoundProvider, Context as Context
from .errors import (
    AnswerPending as AnswerPending,
    CaseError as CaseError,
    InvalidOutput as InvalidOutput,
    PromptTooLong as PromptTooLong,
    Skip as Skip,
    StopRun as StopRun,
    TransientError as TransientError,
    Unreachable as Unreachable,
    choices as choices,
    list_faults as list_faults,
)
from .formats.convert import (
    SPARSE as SPARSE,
    ShapeError as ShapeError,
    from_json as from_json,
    to_json as to_json,
    unknown_keys as unknown_keys,
)
from .formats.csv_tables import read_table as read_table
from .formats.data_files import merge_settings as merge_settings
from .formats.files import (
    decode as decode,
    read_bytes as read_bytes,
    read_json as read_json,
    read_json_lines as read_json_lines,
    read_text as read_text,
    read_toml as read_toml,
)
from .formats.json_text import (
    MAX_OUTPUT_BYTES as MAX_OUTPUT_BYTES,
    Json as Json,
    JsonError as JsonError,
    JsonObject as JsonObject,
    dump_json as dump_json,
    fingerprint as fingerprint,
    fingerprint_items as fingerprint_items,
    json_objects as json_objects,
    parse_json as parse_json,
)
from .formats.messages import Messages as Messages
from .formats.schema import json_schema as json_schema
from .loading.fixtures import read_records as read_records
from .loading.generators import generate_function as generate_function
from .loading.languages import language_code as language_code
from .loading.local_code import load_object as load_object
from .protocols import (
    Evaluator as Evaluator,
    FixtureSource as FixtureSource,
    Generator as Generator,
    Judge as Judge,
    LanguageModule as LanguageModule,
    Provider as Provider,
    Report as Report,
)
from .records.controls import (
    Control as Control,
    NonReader as NonReader,
    Oracle as Oracle,
    SpoiledInput as SpoiledInput,
    SpoiledOutput as SpoiledOutput,
    Waiver as Waiver,
)
from .records.llm import (
    Completion as Completion,
    Price as Price,
    Prompt as Prompt,
    Question as Question,
    Usage as Usage,
    Verdict as Verdict,
)
from .records.results import Claims as Claims
from .records.scores import (
    COVERAGE as COVERAGE,
    PASS_RATE as PASS_RATE,
    Evaluation as Evaluation,
    Metric as Metric,
    Note as Note,
    Score as Score,
)
from .records.spans import (
    HAN as HAN,
    UNSPACED as UNSPACED,
    WIDE as WIDE,
    Reading as Reading,
    Segmented as Segmented,
    Span as Span,
    blank_link_addresses as blank_link_addresses,
    overlaps as overlaps,
    paragraphs as paragraphs,
    span_at as span_at,
)
from .records.task import (
    Case as Case,
    Problem as Problem,
    Record as Record,
    Request as Request,
    Task as Task,
    request_key as request_key,
)
from .records.template import Template as Template
from .redaction import redact as redact, remember_secrets as remember_secrets, secrets as secrets
from .scoring.intervals import estimate_interval as estimate_interval

# isort: split
# For executors and commands.
from .cli.arguments import (
    add_config_argument as add_config_argument,
    add_output_arguments as add_output_arguments,
    add_run_arguments as add_run_arguments,
    comma_list as comma_list,
)
from .cli.compare import compare_by_config as compare_by_config
from .cli.outputs import Outputs as Outputs
from .cli.running import run_from_arguments as run_from_arguments
from .concurrency.gc_pause import seldom_collecting as seldom_collecting
from .concurrency.threads import run_to_end as run_to_end
from .config import with_judge_model as with_judge_model
from .errors import (
    EXIT_FAILED as EXIT_FAILED,
    EXIT_NO_ANSWER as EXIT_NO_ANSWER,
    EXIT_OK as EXIT_OK,
    printable as printable,
    tell as tell,
)
from .formats.files import (
    ensure_writable as ensure_writable,
    reserve_output as reserve_output,
    write_atomically as write_atomically,
)
from .loading.fixtures import find_records as find_records
from .loading.selection import default_evaluators as default_evaluators
from .loading.session import Session as Session, open_session as open_session
from .protocols import Command as Command, Executor as Executor
from .records.results import Finished as Finished, Job as Job
from .running.dry_run import EstimateRow as EstimateRow, estimate_asking as estimate_asking
from .running.parallel.ask_in_process import ask_apart as ask_apart
from .running.parallel.pool import cores as cores
from .running.parallel.session_copy import (
    Blueprint as Blueprint,
    Mismatch as Mismatch,
    describe_session as describe_session,
    project_modules as project_modules,
    rebuild_session as rebuild_session,
)
from .running.plan import (
    Plan as Plan,
    make_plan as make_plan,
)
from .running.runner import Runner as Runner
from .running.worker import Worker as Worker
from .scoring.compare import pair_generators as pair_generators
from .terminal.console import console as console, one_line as one_line, print_styled as print_styled
from .terminal.estimate_view import format_estimate as format_estimate
from .terminal.figures import (
    by_number as by_number,
    format_case_figures as format_case_figures,
    format_difference as format_difference,
    format_interval as format_interval,
    format_usage as format_usage,
)
from .terminal.preference_view import format_preference as format_preference
from .terminal.progress import ProgressLine as ProgressLine
from .terminal.summary import format_summary as format_summary

__version__: str
