from hippo_core.providers import Provider, hookimpl

HIPPO_API = 1


def create(settings):
    from hippo_quill.source import QuillSource

    return QuillSource()


@hookimpl
def hippo_sources():
    return [Provider("quill", "Quill's sessions", create)]
