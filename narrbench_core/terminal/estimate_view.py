"""What `--dry-run` prints."""

from narrbench_core.errors import printable
from narrbench_core.records.llm import Usage
from narrbench_core.running.dry_run import Estimate, EstimateRow


def format_estimate(estimate: Estimate) -> str:
    answers = f"{estimate.answers:,} answers to get. " if estimate.answers else ""
    lines = [f"Dry run: {answers}Nothing was called."]
    lines += [f"  {_name(row)}: {_figures(row.likely, row.most)}" for row in estimate.rows]
    lines.append(f"Total: {_figures(estimate.likely, estimate.most)}")
    lines += [f"note: {note}" for note in estimate.notes]
    return "\n".join(map(printable, lines))


def _name(row: EstimateRow) -> str:
    return row.caller if row.caller == row.model else f"{row.caller} ({row.model})"


def _figures(likely: Usage, most: Usage) -> str:
    calls = f"{likely.calls:,} LLM calls" + (f", {likely.cached:,} cached" if likely.cached else "")
    if not likely.calls:
        return calls
    tokens = f"about {likely.input_tokens:,} tokens in and {likely.output_tokens:,} out"
    if likely.cost is None or most.cost is None:
        return f"{calls}, {tokens}, cost unknown"
    return f"{calls}, {tokens}, about ${likely.cost:.4f} (${most.cost:.4f} at full length)"
