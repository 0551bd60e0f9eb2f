# python export/to_saved_model.py --out export/models/textdet
# docker compose -f export/compose.yaml up
services:
  textdet:
    image: tensorflow/serving
    command:
      - --model_config_file=/config/models.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
    # TF Serving has no authentication, so only this machine may reach it.
    ports:
      - "127.0.0.1:8500:8500"
      - "127.0.0.1:8501:8501"
    volumes:
      - ./models/textdet:/models/textdet:ro
      - ./models.config:/config/models.config:ro
      - ./batching.config:/config/batching.config:ro
