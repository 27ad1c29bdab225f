import parts/engine
parts/engine:secret()
parts/wheel:size()
parts/engine:stop()
