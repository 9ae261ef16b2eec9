def answers(givens):
    return {"best": lambda choice: choice["text"] == givens["concept"]["answer"]}
