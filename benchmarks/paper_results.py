"""What the two papers report, on their own data. None marks a cell that a paper leaves empty."""

# "Negative-aware Entity Set Expansion", Tables 2 and 4: MAP@10, 20, 50 and 100 on NED-wiki and on NED-hp.
MAP = {
    "NED-wiki": {
        "setexpan": (12.53, 10.04, 5.93, 4.19),
        "case": (26.29, 18.45, 12.30, 8.30),
        "cgexpan": (37.58, 31.68, 23.14, None),
        "negese-no-neg": (33.28, 29.02, 25.26, 20.16),
        "negese": (40.67, 38.54, 33.79, 26.41),
    },
    "NED-hp": {
        "setexpan": (19.97, 11.34, 7.04, 6.97),
        "case": (26.71, 18.26, 13.02, 9.84),
        "cgexpan": (15.31, 14.61, 13.15, 12.84),
        "negese-no-neg": (65.14, 67.05, 67.50, 65.47),
        "negese": (67.88, 68.60, 70.35, 67.85),
    },
}
# Tables 3 and 5: MeanNeg@20, 50, 100 and 200. CGExpan's 42.05 is its MeanNeg@50, as the caption says.
MEANNEG = {
    "NED-wiki": {
        "setexpan": (None, None, 24.53, 34.91),
        "case": (None, None, 22.43, 25.23),
        "cgexpan": (None, 42.05, None, None),
        "negese-no-neg": (None, None, 13.89, 18.52),
        "negese": (None, None, 8.33, 11.11),
    },
    "NED-hp": {
        "setexpan": (42.50, 57.50, None, None),
        "case": (32.50, 67.50, None, None),
        "cgexpan": (27.50, 100.0, None, None),
        "negese-no-neg": (25.00, 50.00, None, None),
        "negese": (20.00, 40.00, None, None),
    },
}
# Table 7: NegESE's MAP on NED-wiki, by the numbers of liked and disliked values.
BY_GRANULARITY = {
    "0+0": (59.24, 59.40, 55.11, 44.32),
    "1+0": (28.63, 25.55, 24.20, 19.67),
    "2+0": (16.83, 11.95, 12.79, 17.03),
    "0+1": (38.17, 40.38, 29.68, 21.84),
    "0+2": (49.32, 47.06, 40.38, 29.68),
}
# Feher, Spitz and Gertz, "Retrieving Multi-Entity Associations": Precision@1 times 100, on news.
POSTER_VECTORS = ("skipgram", "cbow", "glove")
POSTER = {
    "sum": (25.7, 23.4, 25.2),
    "avg": (14.0, 11.6, 10.1),
    "minmax": (18.9, 18.6, 16.8),
    "cwmin": (13.0, 9.5, 9.5),
    "cwmax": (14.0, 10.2, 8.5),
    "cwmult": (8.5, 6.6, 5.6),
}
