"""A stub of TF Serving on the loopback interface, which runs a SavedModel without tf_textdet.

It follows the Predict API's row format as tensorflow_serving/util/json_tensor.cc implements it.
"""

import base64
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

MODEL_NAME = "textdet"


def _to_json_value(name, value):
    if isinstance(value, list):
        return [_to_json_value(name, item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.9g}")
    if not isinstance(value, bytes):
        return value
    return {"b64": base64.b64encode(value).decode()} if name.endswith("_bytes") else value.decode()


def _decode_base64_object(value):
    return base64.b64decode(value["b64"]) if "b64" in value else value


class _RestHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request_body = self.rfile.read(int(self.headers["Content-Length"]))
        status, response = self._predict(
            json.loads(request_body, object_hook=_decode_base64_object)
        )
        body = json.dumps(response).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

    def _predict(self, request):
        model_name = self.path.removeprefix("/v1/models/").removesuffix(":predict").split("/")[0]
        signature = request.get("signature_name", "serving_default")
        rows = [x if isinstance(x, dict) else {"image_bytes": x} for x in request["instances"]]
        inputs = {name: [row[name] for row in rows] for name in rows[0]}
        try:
            outputs = self.server.predict(model_name, signature, inputs)
        except LookupError as error:
            return 404, {"error": str(error)}
        predictions = [
            {name: _to_json_value(name, value.tolist()[index]) for name, value in outputs.items()}
            for index in range(len(rows))
        ]
        if len(outputs) == 1:  # TF Serving omits the name of a single output.
            predictions = [next(iter(row.values())) for row in predictions]
        return 200, {"predictions": predictions}


class _PredictionService(prediction_service_pb2_grpc.PredictionServiceServicer):
    def __init__(self, predict):
        self._predict = predict

    def Predict(self, request, context):
        inputs = {name: tf.make_ndarray(value) for name, value in request.inputs.items()}
        try:
            outputs = self._predict(
                request.model_spec.name, request.model_spec.signature_name, inputs
            )
        except LookupError as error:
            context.abort(grpc.StatusCode.NOT_FOUND, str(error))
        return predict_pb2.PredictResponse(
            outputs={name: tf.make_tensor_proto(value) for name, value in outputs.items()}
        )


class StubServer:
    """A context manager that serves one SavedModel version as MODEL_NAME.

    Attributes:
        urls: The model's URL for "rest" and for "grpc".
        delay_seconds: The time to sleep before each prediction.
    """

    def __init__(self, version_directory):
        self.model = tf.saved_model.load(str(version_directory))
        self.delay_seconds = 0
        self._rest_server = ThreadingHTTPServer(("127.0.0.1", 0), _RestHandler)
        self._rest_server.predict = self.predict
        self._rest_server.handle_error = lambda *_: None  # A client that timed out disconnects.
        self._grpc_server = grpc.server(
            ThreadPoolExecutor(2), options=[("grpc.max_receive_message_length", -1)]
        )
        prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(
            _PredictionService(self.predict), self._grpc_server
        )
        grpc_port = self._grpc_server.add_insecure_port("127.0.0.1:0")
        self.urls = {
            "rest": f"http://127.0.0.1:{self._rest_server.server_port}/v1/models/{MODEL_NAME}",
            "grpc": f"grpc://127.0.0.1:{grpc_port}/{MODEL_NAME}",
        }

    def __enter__(self):
        threading.Thread(target=self._rest_server.serve_forever, daemon=True).start()
        self._grpc_server.start()
        return self

    def __exit__(self, *_):
        self._rest_server.shutdown()
        self._rest_server.server_close()
        self._grpc_server.stop(0).wait()

    def predict(self, model_name, signature, inputs):
        """Run a signature on a batch, or raise `LookupError` with TF Serving's message."""
        time.sleep(self.delay_seconds)
        if model_name != MODEL_NAME:
            raise LookupError(f"Servable not found for request: Latest({model_name})")
        if signature not in self.model.signatures:
            raise LookupError(f'Serving signature name: "{signature}" not found in signature def')
        function = self.model.signatures[signature]
        specs = function.structured_input_signature[1]
        outputs = function(
            **{name: tf.constant(inputs[name], spec.dtype) for name, spec in specs.items()}
        )
        return {name: value.numpy() for name, value in outputs.items()}
