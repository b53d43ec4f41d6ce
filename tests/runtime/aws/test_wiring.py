"""What moto does not enforce, read from the template."""


def of_type(template, kind):
    return {name: each["Properties"] for name, each in template["Resources"].items() if each["Type"] == kind}


def test_each_shard_queue_dead_letters_and_hides_a_message_while_its_reader_may_live(template):
    queues, functions = of_type(template, "AWS::SQS::Queue"), of_type(template, "AWS::Lambda::Function")
    sources = of_type(template, "AWS::Lambda::EventSourceMapping").values()
    assert len(sources) == 4
    for source in sources:
        name = source["EventSourceArn"]["Fn::GetAtt"][0]
        assert source["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
        assert queues[name]["VisibilityTimeout"] > functions[source["FunctionName"]["Ref"]]["Timeout"]
        assert ("RedrivePolicy" in queues[name]) == ("DeadLetters" not in name)


def test_discovery_may_start_itself(template):
    ((name, role),) = (
        (name, each["RoleArn"]["Fn::GetAtt"][0])
        for name, each in of_type(template, "AWS::StepFunctions::StateMachine").items()
        if "Discovery" in name
    )
    grants = [
        (statement["Action"], statement["Resource"])
        for policy in of_type(template, "AWS::IAM::Policy").values()
        if {"Ref": role} in policy["Roles"]
        for statement in policy["PolicyDocument"]["Statement"]
    ]
    assert ("states:StartExecution", {"Ref": name}) in grants
