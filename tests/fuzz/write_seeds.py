"""Usage: write_seeds.py FOLDER. Writes the inputs that the fuzzers start from."""

import shutil
import sys
from pathlib import Path

import numpy as np

TABLES = [
    "x,y\n1.5,2\n3,-4e-2\n",
    '\ufeffTitle\r\nTime (s);"a;b";y\r\n0;1,5;2\r\n1;1.234,5;NA\r\nTotal;3;4\r\n',
    "# x_re x_im y\n1 2 (1+2j)\n3 4 1-2i\n",
    "date\tv\n2024-01-02 10:00\t1\n2024-01-03 10:00\t2\n",
    "+1 1:0.5 3:2 # note\n-1 2:1\n",
]

corpus = Path(sys.argv[1])
shutil.copytree(Path(__file__).parents[1] / "models" / "1", corpus / "model", dirs_exist_ok=True)
for name in ("table", "npy"):
    (corpus / name).mkdir(exist_ok=True)
for number, text in enumerate(TABLES):
    (corpus / "table" / str(number)).write_bytes(text.encode())
for number, dtype in enumerate(["<f8", ">i2", "<c8", "u1"]):
    np.save(corpus / "npy" / str(number), np.ones((3, 2), dtype, order="CF"[number % 2]))
