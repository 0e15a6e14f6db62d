package judge

var fitted = Weights{Corroborated: 0.98, Alone: 0.95, Overruled: 0.85, Unchecked: 0.9}
