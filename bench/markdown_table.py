"""Results as the tables of docs/."""


def print_table(rows: list[dict[str, object]]) -> None:
    print("\n|", " | ".join(rows[0]), "|\n" + "|---" * len(rows[0]) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row.values())), "|", flush=True)
