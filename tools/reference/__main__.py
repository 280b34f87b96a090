from buckler.manual.pages import files
from tools.reference import redrawn
from tools.reference.markdown import MISSING

for path in files().values():
    text = path.read_text("utf-8")
    if (drawn := redrawn(text)) != text:
        path.write_text(drawn, "utf-8", newline="\n")
        print(f"Redrew {path.name}.")
    for line in drawn.splitlines():
        if MISSING in line:
            print(f"{path.name} lacks a description: {line}")
