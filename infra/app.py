"""What `cdk deploy` runs."""

from aws_cdk import App

from infra.stack import CrawlerFactoryStack

if __name__ == "__main__":
    app = App()
    CrawlerFactoryStack(app, "CrawlerFactory")
    app.synth()
