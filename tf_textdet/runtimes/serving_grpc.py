"""The gRPC client of TF Serving."""

import re
from typing import Any

from tf_textdet.runtimes.serving_base import Response, ServingRuntime
from tf_textdet.utils.imports import import_framework, import_optional

_CHANNEL_OPTIONS = [("grpc.max_receive_message_length", 1 << 28)]


class GrpcRuntime(ServingRuntime):
    """Calls the Predict method. `url_parts` has the groups scheme, host, name and version."""

    def __init__(self, url: str, timeout: float, url_parts: re.Match[str]) -> None:
        self._grpc = import_optional("grpc", "grpc")
        self._tf = import_framework("tensorflow", "grpc")
        self._messages = import_optional("tensorflow_serving.apis.predict_pb2", "grpc")
        self._model_name = url_parts["name"]
        self._model_version = url_parts["version"]
        if url_parts["scheme"].lower() == "grpcs":
            credentials = self._grpc.ssl_channel_credentials()
            channel = self._grpc.secure_channel(url_parts["host"], credentials, _CHANNEL_OPTIONS)
        else:
            channel = self._grpc.insecure_channel(url_parts["host"], _CHANNEL_OPTIONS)
        service = import_optional("tensorflow_serving.apis.prediction_service_pb2_grpc", "grpc")
        self._stub = service.PredictionServiceStub(channel)
        super().__init__(url, timeout)

    def _predict(self, signature: str, inputs: dict[str, Any]) -> Response:
        request = self._messages.PredictRequest()
        request.model_spec.name = self._model_name
        request.model_spec.signature_name = signature
        if self._model_version:
            request.model_spec.version.value = int(self._model_version)
        for name, value in inputs.items():
            request.inputs[name].CopyFrom(self._tf.make_tensor_proto([value]))
        try:
            response = self._stub.Predict(request, timeout=self._timeout)
        except self._grpc.RpcError as error:
            if error.code() == self._grpc.StatusCode.DEADLINE_EXCEEDED:
                raise self._make_timeout_error() from error
            if error.code() == self._grpc.StatusCode.UNAVAILABLE:
                raise self._make_connection_error(error.details()) from error
            raise self._make_error(error.details()) from error
        return {
            name: self._tf.make_ndarray(value)[0, ...] for name, value in response.outputs.items()
        }
