#include <boost/test/unit_test.hpp>

#include "analysis/report/phrases.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/support/command.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(containers)

BOOST_AUTO_TEST_CASE(a_command_that_starts_one_gets_a_warning_that_names_the_runtime) {
  for (const auto& [command, runtime] : std::map<std::string, std::string>{
           {"docker run --gpus all image ./train", "docker"},
           {"sudo /usr/bin/docker --context gpu container exec job ./train", "docker"},
           {"docker compose up", "docker"},
           {"podman run image", "podman"},
           {"apptainer exec --nv image.sif ./train", "apptainer"},
           {"env A=1 singularity -q run image.sif", "singularity"},
           {"./images/train.sif --steps 5", "train.sif"},
           {"enroot start image ./train", "enroot"},
           {"srun -n 1 --container-image=image ./train", "srun"},
           {"srun --container-image image ./train", "srun"},
           {"shifter --image=image ./train", "shifter"},
           {"sh -c 'cd job&&docker run image'", "docker"},
       }) {
    const std::string warning = text_of(container_warning(split_shell_words(command)));
    BOOST_TEST(contains(warning, "starts a container with " + runtime + ","), command);
    BOOST_TEST(contains(warning, "read-only"), command);
  }
}

BOOST_AUTO_TEST_CASE(a_mere_mention_gets_none) {
  for (const char* command :
       {"", "./train", "srun -n 4 ./train run", "./train --cache /var/lib/docker",
        "./docker/train run", "./convert image.sif", "docker --version", "./train docker ="}) {
    BOOST_TEST(!container_warning(split_shell_words(command)), command);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
