"""Times the features that work on a whole crawl: python -m benchmarks.features.whole_crawl"""
