"""From rendered MJML to HTML.

mrml reads the HTML inside `mj-text` and its kin as XML, which loses spaces and rejects `R&D`.
So that content, and the attributes that differ from mail to mail, are lifted out first. What is
left, the skeleton, is checked, compiled once, and filled again for each render.

`scripts/compare_mjml` holds the result against the reference compiler.
"""
