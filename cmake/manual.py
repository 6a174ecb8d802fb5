"""Writes man pages and shell completion from the program's own --help.

Usage: manual.py OUT COMMAND,... PROGRAM..., where PROGRAM may begin with an emulator.
"""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PATH_UNITS = {"CSV", "DATASET", "DIR", "FILE", "LOG", "MODEL", "PATH", "SOURCE"}
CHOICES = r"((?:[a-z]+,\s)*[a-z]+\sor\s[a-z]+)"
HELP = re.compile(
    r"Usage:\n  (?P<usage>.+?)\n\n(?P<description>.+?)\n\nOptions:\n(?P<options>.+?)\n\n"
    r"Examples:\n(?P<examples>.+?)\n\nExit status: (?P<status>.+)",
    re.DOTALL,
)
OPTION = re.compile(r"  (?:-(?P<letter>\w), )?--(?P<name>[\w-]+)(?:=(?P<unit>\S+))? +(?P<text>.+)")


def words_of(listing: re.Match[str] | None) -> list[str]:
    return re.split(r",\s|\sor\s", listing[1]) if listing else []


@dataclass
class Option:
    letter: str | None
    name: str
    unit: str | None
    text: str

    def choices(self) -> list[str]:
        """Those of a unit such as `a|b`, or of a text such as `Kind: a, b or c (a)`."""
        if self.unit and re.fullmatch(r"\w+(\|\w+)+", self.unit):
            return [word for word in self.unit.split("|") if word.islower()]
        return words_of(re.fullmatch(rf"(?:.*: )?{CHOICES}(?: \(\w+\))?", self.text))


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    description: str
    options: list[Option]
    examples: str
    status: str

    def operands(self) -> list[str]:
        """The words that the operand is one of; none if it is a path."""
        return words_of(re.search(rf"\b[A-Z]+ is {CHOICES}", self.description))


def parse(pattern: re.Pattern[str], text: str) -> dict[str, str]:
    found = pattern.fullmatch(text)
    if not found:
        sys.exit(f"This help is not laid out as {Path(__file__).name} expects:\n{text}")
    return found.groupdict()


def read_command(name: str, summary: str, text: str) -> Command:
    parts = parse(HELP, text)
    options = [Option(**parse(OPTION, line)) for line in parts.pop("options").splitlines()]
    return Command(name, summary, options=options, **parts)


def roff(text: str) -> str:
    for plain, escaped in (("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("…", "...")):
        text = text.replace(plain, escaped)
    return re.sub(r"(?m)^\.", r"\\&.", re.sub(r"`([^`]+)`", r"\\fB\1\\fR", text))


def man_page(name: str, summary: str, version: str, sections: dict[str, str]) -> str:
    head = (
        f'.TH {name.upper()} 1 "" "{version}" "Alight"\n.SH NAME\n{roff(f"{name} - {summary}")}\n'
    )
    return head + "".join(f'.SH "{title}"\n{body}\n' for title, body in sections.items())


def man_item(term: str, text: str) -> str:
    return f".TP\n\\fB{roff(term)}\\fR\n{roff(text)}"


def command_page(command: Command, version: str) -> str:
    items = [
        man_item(
            (f"-{o.letter}, " if o.letter else "") + f"--{o.name} {o.unit or ''}".strip(), o.text
        )
        for o in command.options
    ]
    sections = {
        "SYNOPSIS": roff(command.usage),
        "DESCRIPTION": roff(command.description),
        "OPTIONS": "\n".join(items),
        "EXAMPLES": f".nf\n{roff(command.examples)}\n.fi",
        "EXIT STATUS": roff(command.status),
        "SEE ALSO": ".BR alight (1)",
    }
    return man_page(f"alight-{command.name}", command.summary, version, sections)


def main_page(overview: str, commands: list[Command], version: str) -> str:
    purpose, usage, _, example, *notes = overview.split("\n\n")
    sections = {
        "SYNOPSIS": roff(usage.partition("\n")[2].strip()),
        "DESCRIPTION": "\n.PP\n".join(map(roff, notes)),
        "COMMANDS": "\n".join(man_item(c.name, c.summary) for c in commands),
        "EXAMPLES": roff(example.partition("\n")[2].strip()),
        "SEE ALSO": ",\n".join(f".BR {roff(f'alight-{c.name}')} (1)" for c in commands),
    }
    return man_page("alight", purpose.removeprefix("Alight ").rstrip("."), version, sections)


def bash(commands: list[Command]) -> str:
    # The first pattern that fits COMMAND:PREVIOUS wins. On `return`, readline completes paths.
    cases = []
    for command in commands:
        for option in command.options:
            if option.unit:
                words = " ".join(option.choices())
                action = "return" if option.unit in PATH_UNITS else f"words='{words}'"
                cases.append(f"{command.name}:--{option.name}) {action} ;;")
        names = " ".join(f"--{option.name}" for option in command.options)
        operands = f"words='{' '.join(command.operands())}'" if command.operands() else "return"
        cases.append(f"{command.name}:*) [[ $word == -* ]] && words='{names}' || {operands} ;;")
    table = "\n        ".join(cases)
    return f"""_alight() {{
    local word=$2 previous=$3 words=
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    if ((COMP_CWORD == 1)); then
        words='{" ".join(command.name for command in commands)} --help --version'
    else
        case ${{COMP_WORDS[1]}}:$previous in
        {table}
        esac
    fi
    compopt +o default
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _alight alight
"""


def zsh_option(option: Option) -> str:
    text = re.sub(r"[][\\]", r"\\\g<0>", option.text)
    if not option.unit:
        return shlex.quote(f"--{option.name}[{text}]")
    words = f"({' '.join(option.choices())})" if option.choices() else " "
    action = "_files" if option.unit in PATH_UNITS else words
    unit = option.unit.replace(":", r"\:")
    return shlex.quote(f"*--{option.name}=[{text}]:{unit}:{action}")


def zsh(commands: list[Command]) -> str:
    names = " ".join(shlex.quote(f"{command.name}:{command.summary}") for command in commands)
    cases = ""
    for command in commands:
        operands = f"({' '.join(command.operands())})" if command.operands() else "_files"
        specs = " \\\n    ".join([*map(zsh_option, command.options), f"'*:operand:{operands}'"])
        cases += f"{command.name}) _arguments {specs} ;;\n"
    return f"""#compdef alight
if ((CURRENT == 2)); then
    local -a names=({names})
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
"""


def fish(commands: list[Command]) -> str:
    lines: list[list[str]] = []
    for command in commands:
        lines.append(["-n", "__fish_use_subcommand", "-fa", command.name, "-d", command.summary])
        within = ["-n", f"__fish_seen_subcommand_from {command.name}"]
        if command.operands():
            lines.append([*within, "-fa", " ".join(command.operands())])
        for option in command.options:
            value = ["-rF"] if option.unit in PATH_UNITS else ["-xa", " ".join(option.choices())]
            lines.append([*within, "-l", option.name, "-d", option.text])
            lines[-1] += value if option.unit else []
    return "".join(f"complete -c alight {shlex.join(line)}\n" for line in lines)


def main(out: str, names: str, *program: str) -> None:
    def ask(*words: str) -> str:
        english = os.environ | {"LC_ALL": "C"}
        return subprocess.check_output([*program, *words], env=english, encoding="utf-8").strip()

    overview, version = ask("--help"), ask("--version")
    commands = [
        read_command(name, summary, ask(name, "--help"))
        for name, summary in re.findall(r"(?m)^  (\w+)  +(.+)$", overview)
        if name in names.split(",")
    ]
    files = {f"man/man1/alight-{c.name}.1": command_page(c, version) for c in commands} | {
        "bash-completion/completions/alight": bash(commands),
        "zsh/site-functions/_alight": zsh(commands),
        "fish/vendor_completions.d/alight.fish": fish(commands),
        "man/man1/alight.1": main_page(overview, commands, version),
    }
    for name, text in files.items():
        path = Path(out, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
