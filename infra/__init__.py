"""The AWS stack, as a CDK app."""
