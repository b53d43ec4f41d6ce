"""First touch: can we crawl this site, how big is it, and in which languages?"""
